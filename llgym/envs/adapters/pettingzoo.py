"""The game behind PettingZoo's turn-based API."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from llgym.engine.batch import Command, Outcome
from llgym.engine.state.record import ACTION_COUNT
from llgym.envs import spaces
from llgym.envs.adapters.gym import checked_action
from llgym.envs.options import RENDER_MODES, parse_options
from llgym.envs.runner import Runner
from llgym.game.game import Game

AGENTS = ("player_0", "player_1")


class LoveLiveAECEnv(AECEnv):
    """`player_0` plays `deck` and `player_1` plays `opponent_deck`."""

    metadata = {  # noqa: RUF012
        "name": "LoveLive-v0",
        "render_modes": RENDER_MODES,
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(self, **options: Any) -> None:
        super().__init__()
        parsed = parse_options(options, opponent="self", autoreset_mode="disabled", copy=True)
        self._games = Runner(parsed, 1)
        self.render_mode = parsed.render_mode
        self.possible_agents = list(AGENTS)
        self.action_spaces = {agent: spaces.action_space() for agent in AGENTS}
        self.observation_spaces = {
            agent: Dict(
                observation=spaces.observation_space(parsed.settings),
                action_mask=Box(0, 1, (ACTION_COUNT,), np.int8),
            )
            for agent in AGENTS
        }

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._games.reset(seed)
        self.agents = list(AGENTS)
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {
            agent: {"illegal_action": False} for agent in AGENTS
        }
        self.agent_selection = AGENTS[self._games.backend.players.item()]
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        self._games.check_ready()
        if not self.agents:
            raise RuntimeError("the game has ended: call reset() before stepping again")
        actor, backend = self.agent_selection, self._games.backend
        if self.terminations[actor] or self.truncations[actor]:
            self._was_dead_step(action)
            return
        backend.actions[0] = checked_action(action)
        backend.play(Command.STEP)
        if not backend.on_host:
            backend.raise_faults()
        self._cumulative_rewards[actor] = 0.0
        self.rewards = dict.fromkeys(AGENTS, backend.other_rewards.item())
        self.rewards[actor] = backend.rewards.item()
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(AGENTS, backend.terminated.item())
        self.truncations = dict.fromkeys(AGENTS, backend.truncated.item())
        self.infos[actor] = {"illegal_action": backend.illegal.item()}
        self.agent_selection = AGENTS[backend.players.item()]
        if self.terminations[actor] or self.truncations[actor]:
            self.agent_selection = AGENTS[0]
            scores = backend.outcomes[0, Outcome.SCORE : Outcome.OPPONENT_SCORE + 1].tolist()
            for player, agent in enumerate(AGENTS):
                final = {"score": scores[player], "opponent_score": scores[1 - player]}
                self.infos[agent] = self.infos[agent] | final
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """What `agent` may know. The mask is empty while the other player is deciding."""
        self._games.check_ready()
        if agent not in AGENTS:
            raise ValueError(f"unknown agent {agent!r}; choose from {', '.join(AGENTS)}")
        backend = self._games.backend
        if backend.players.item() != AGENTS.index(agent):
            backend.players[0] = AGENTS.index(agent)
            backend.run(Command.OBSERVE)
        return {
            "observation": backend.to_host(backend.observations[0]).copy(),
            "action_mask": backend.to_host(backend.masks[0]).copy(),
        }

    def game(self) -> Game:
        """A copy of the game as it stands, hidden cards included."""
        return self._games.game(0)

    def render(self) -> Any:
        self._games.check_ready()
        return self._games.render(0, AGENTS.index(self.agent_selection))

    def close(self) -> None:
        """There is nothing to release."""


def aec_env(**options: Any) -> LoveLiveAECEnv:
    """The game as a PettingZoo AEC env."""
    return LoveLiveAECEnv(**options)
