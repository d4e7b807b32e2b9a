"""A policy for SB3's PPO and A2C that scores each row of a menu with the same weights."""

from typing import Any

import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import nn

from llgym.engine.menu.features import OPTION_NUMBERS
from llgym.engine.menu.layout import MENU, ROW_SIZE, ROWS, SITUATION_SIZE, Label, gains
from llgym.train.menu_network import NEVER

__all__: list[str] = []

TRUNK, WIDTH = 96, 64


class Heads(nn.Module):
    """Stands where SB3's MLP would. A subclass's `forward` gives finished logits and values."""

    def forward_actor(self, observations: torch.Tensor) -> torch.Tensor:
        return self(observations)[0]

    def forward_critic(self, observations: torch.Tensor) -> torch.Tensor:
        return self(observations)[1]

    def install(self, policy: Any, lr_schedule: Schedule) -> None:
        policy.mlp_extractor = self
        policy.action_net = policy.value_net = nn.Identity()
        settings = {"lr": lr_schedule(1), **policy.optimizer_kwargs}
        policy.optimizer = policy.optimizer_class(policy.parameters(), **settings)


class RowScorer(Heads):
    """A row's logit is a weighted sum of its features, corrected by a layer of hidden units.

    The situation gives the value, and that layer's biases and output weights.
    """

    scales: torch.Tensor

    def __init__(self, long_run: bool) -> None:
        super().__init__()
        self.register_buffer("scales", 1 / torch.tensor(gains() if long_run else [1.0] * MENU.size))
        self.trunk, self.heads = nn.Linear(SITUATION_SIZE, TRUNK), nn.Linear(TRUNK, 2 * WIDTH)
        self.row, self.value = nn.Linear(ROW_SIZE, WIDTH), nn.Linear(TRUNK, 1)
        # SB3's ten passes over each small rollout call for a correction that learns slowly.
        self.correction_scale = 1 / 16 if long_run else 1 / 128
        self.direct = nn.Parameter(torch.zeros(ROW_SIZE))

    def forward(self, menus: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        trunk = self.trunk(menus[:, :SITUATION_SIZE] * self.scales[:SITUATION_SIZE]).relu()
        rows = (menus[:, SITUATION_SIZE:] * self.scales[SITUATION_SIZE:]).view(-1, ROWS, ROW_SIZE)
        biases, queries = self.heads(trunk)[:, None].chunk(2, dim=2)
        hidden = (self.row(rows) + biases).relu_()
        scores = rows @ self.direct + torch.linalg.vecdot(hidden, queries) * self.correction_scale
        distinct = rows[..., OPTION_NUMBERS + Label.DISTINCT] > 0
        distinct[:, :2] = True  # as they always are, so `VecNormalize` would shift them to 0
        return torch.where(distinct, scores, NEVER), self.value(trunk)


class MenuPolicy(ActorCriticPolicy):
    """`PPO(MenuPolicy, env)` learns from menus far faster than "MlpPolicy" does.

    It learns first and mostly from the menu's main features, which suits SB3's defaults. With
    `long_run` it weighs all features alike, which ends better after millions of steps.
    """

    def __init__(self, *args: Any, long_run: bool = False, **kwargs: Any) -> None:
        self._long_run = long_run
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        if self.observation_space.shape != (MENU.size,):
            raise ValueError("MenuPolicy needs an env with menu=True, and no mask_in_obs")
        RowScorer(self._long_run).install(self, lr_schedule)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"long_run": self._long_run}
