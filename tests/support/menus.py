"""Games with long menus, and small players of menus."""

import numpy as np
import torch

import llgym
from llgym.engine.menu.layout import ROW_SIZE, ROWS, SITUATION_SIZE


def long_menu(members):
    """A main phase with a pass, and three areas for each of so many members."""
    cheap = [c.number for c in llgym.playable_cards() if c.cost == 2 and not c.abilities]
    side = {"deck": cheap[-20:], "energy": 4}
    players = [side | {"hand": cheap[:members]}, side]
    return llgym.Game.from_position({"phase": "main", "players": players})


class LastRow:
    """Turns every page, and so takes the legal action with the highest id."""

    obs_mode = "menu"

    def __call__(self, menus, masks):
        assert menus.shape[1] == SITUATION_SIZE + ROWS * ROW_SIZE and masks.shape[1] == ROWS
        return masks.sum(axis=1) - 1


def last_id(observations, masks):
    return masks.shape[1] - 1 - np.argmax(masks[:, ::-1], axis=1)


last_id.obs_mode = "compressed"


class Linear(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.row, self.value = torch.nn.Linear(ROW_SIZE, 1), torch.nn.Linear(SITUATION_SIZE, 1)

    def forward(self, menus):
        rows = menus[:, SITUATION_SIZE:].view(-1, ROWS, ROW_SIZE)
        return self.row(rows)[..., 0], self.value(menus[:, :SITUATION_SIZE])
