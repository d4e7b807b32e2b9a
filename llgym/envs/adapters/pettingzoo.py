"""The game behind PettingZoo's turn-based API."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Space, Tuple, flatten_space
from pettingzoo import AECEnv

from llgym.engine.batch import Command, Outcome
from llgym.engine.rules.advance import NO_ACTION
from llgym.envs import spaces
from llgym.envs.adapters.gym import checked_action
from llgym.envs.infos import UNDER_WAY, Info, as_numpy
from llgym.envs.options import RENDER_MODES, parse_options
from llgym.envs.runner import Runner
from llgym.game.game import Game
from llgym.utils.guard import Guard, one_thread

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
        parsed = parse_options(
            options,
            lone=True,
            opponent="self",
            autoreset_mode="disabled",
            copy=True,
            mask_in_obs=True,
        )
        self._games, self._guard = Runner(parsed, 1), Guard()
        self.render_mode = parsed.render_mode
        self.possible_agents = list(AGENTS)
        self.action_spaces = {agent: spaces.action_space(parsed.settings) for agent in AGENTS}
        self.observation_spaces = {
            agent: spaces.observation_space(parsed.settings, True) for agent in AGENTS
        }
        values = spaces.values(parsed.settings)
        self.state_space = flatten_space(Tuple([values, values]))

    def observation_space(self, agent: str) -> Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete:
        return self.action_spaces[agent]

    @one_thread
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._games.reset(seed, None, options)
        self.agents = list(AGENTS)
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, Info] = {agent: self._first_info(agent) for agent in AGENTS}
        self.agent_selection = AGENTS[self._games.backend.players.item()]
        self._report_action_ids()
        if self.render_mode == "human":
            self.render()

    @one_thread
    def step(self, action: Any) -> None:
        self._games.check_ready()
        if not self.agents:
            raise RuntimeError("the game has ended: call reset() before stepping again")
        actor, backend = self.agent_selection, self._games.backend
        if self.terminations[actor] or self.truncations[actor]:
            self._was_dead_step(action)
            return
        backend.actions[0] = checked_action(action, backend.masks.shape[1])
        self._games.step()
        backend.wait()
        self._cumulative_rewards[actor] = 0.0
        self.rewards = dict.fromkeys(AGENTS, backend.other_rewards.item())
        self.rewards[actor] = backend.rewards.item()
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(AGENTS, backend.terminated.item())
        self.truncations = dict.fromkeys(AGENTS, backend.truncated.item())
        self._report(actor, illegal_action=backend.illegal.item())
        if self._games.fixed_info:
            self._report(actor, played_action=backend.played.item())
        self.agent_selection = AGENTS[backend.players.item()]
        self._report_action_ids()
        if self.terminations[actor] or self.truncations[actor]:
            self.agent_selection = AGENTS[0]
            scores = backend.outcomes[0, Outcome.SCORE : Outcome.OPPONENT_SCORE + 1].tolist()
            for player, agent in enumerate(AGENTS):
                self._report(agent, score=scores[player], opponent_score=scores[1 - player])
        if self.render_mode == "human":
            self.render()

    @one_thread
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

    def state(self) -> np.ndarray:
        """Both players' observations, end to end, for a critic that may see both hands."""
        return np.concatenate([self.observe(agent)["observation"] for agent in AGENTS])

    @one_thread
    def game(self) -> Game:
        """A copy of the game as it stands, hidden cards included."""
        return self._games.game(0)

    @one_thread
    def render(self) -> Any:
        self._games.check_ready()
        return self._games.render(0, AGENTS.index(self.agent_selection))

    def close(self) -> None:
        """There is nothing to release."""

    def _first_info(self, agent: str) -> Info:
        player, dealt = AGENTS.index(agent), self._games.backend.dealt.tolist()[0]
        info = {"illegal_action": False, "deck": dealt[player], "opponent_deck": dealt[1 - player]}
        if not self._games.fixed_info:
            return info
        scores = {name: UNDER_WAY[name] for name in ("score", "opponent_score")}
        return as_numpy(info | scores | {"played_action": NO_ACTION})

    def _report_action_ids(self) -> None:
        backend = self._games.backend
        for agent in AGENTS if backend.settings.menu else ():
            ids = backend.to_host(backend.action_ids[0])
            self._report(agent, action_ids=ids * (agent == self.agent_selection))

    def _report(self, agent: str, **news: Any) -> None:
        """Into a new dict, since the caller may have kept the last."""
        self.infos[agent] = self.infos[agent] | (as_numpy(news) if self._games.fixed_info else news)


def aec_env(**options: Any) -> LoveLiveAECEnv:
    """The game as a PettingZoo AEC env."""
    return LoveLiveAECEnv(**options)
