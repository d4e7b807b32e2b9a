"""A policy for SB3's PPO and A2C that scores each row of a menu with the same weights."""

from typing import Any

import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import nn

from llgym.engine.menu.features import OPTION_NUMBERS
from llgym.engine.menu.layout import (
    MENU,
    ROW,
    ROW_GAINS,
    ROWS,
    SITUATION,
    SITUATION_GAINS,
    SITUATION_SIZE,
    USUAL_GAIN,
    Label,
)
from llgym.engine.observation.layout import Block
from llgym.train.menu_network import NEVER

__all__: list[str] = []

TRUNK, WIDTH = 96, 64
# Small logits move slowly, which SB3's ten passes over each small rollout call for.
LOGIT_SCALE = 1 / 32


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


class EvenLinear(nn.Linear):
    """Undoes the gains of a block's features. With shared weights it learns better without them."""

    scales: torch.Tensor

    def __init__(self, block: Block, gains: dict[str, int], outputs: int) -> None:
        super().__init__(block.width, outputs)
        scales = [1 / gains.get(f.name, USUAL_GAIN) for f in block.fields for _ in range(f.size)]
        self.register_buffer("scales", torch.tensor(scales))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return nn.functional.linear(inputs, self.weight * self.scales, self.bias)


class RowScorer(Heads):
    """The situation gives the value, and the biases and output weights of the rows' one layer."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk, self.heads = (
            EvenLinear(SITUATION, SITUATION_GAINS, TRUNK),
            nn.Linear(TRUNK, 2 * WIDTH),
        )
        self.row, self.value = EvenLinear(ROW, ROW_GAINS, WIDTH), nn.Linear(TRUNK, 1)

    def forward(self, menus: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        trunk = self.trunk(menus[:, :SITUATION_SIZE]).relu()
        rows = menus[:, SITUATION_SIZE:].reshape(-1, ROW.width)
        biases, queries = self.heads(trunk)[:, None].chunk(2, dim=2)
        hidden = (self.row(rows).view(-1, ROWS, WIDTH) + biases).relu_()
        scores = torch.linalg.vecdot(hidden, queries) * LOGIT_SCALE
        distinct = rows[:, OPTION_NUMBERS + Label.DISTINCT].view(-1, ROWS) > 0
        distinct[:, :2] = True  # as they always are, so `VecNormalize` would shift them to 0
        return torch.where(distinct, scores, NEVER), self.value(trunk)


class MenuPolicy(ActorCriticPolicy):
    """`PPO(MenuPolicy, env)` learns from menus far faster than "MlpPolicy" does."""

    def _build(self, lr_schedule: Schedule) -> None:
        if self.observation_space.shape != (MENU.size,):
            raise ValueError("MenuPolicy needs an env with menu=True, and no mask_in_obs")
        RowScorer().install(self, lr_schedule)
