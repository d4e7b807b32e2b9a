"""Agents that play the game, and the checkpoints that they load."""

from llgym.agents.base import Agent
from llgym.agents.registry import AgentOptions, agent, agent_names, register_agent

__all__ = ["Agent", "AgentOptions", "agent", "agent_names", "register_agent"]
