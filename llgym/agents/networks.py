"""The kinds and sizes of the networks that read the fixed observation modes."""

from dataclasses import dataclass

from llgym.core.card_tables import CARD_IDS
from llgym.engine.observation.cards import CARDS_START
from llgym.engine.observation.layout import LAYOUTS
from llgym.engine.state.record import ACTION_COUNT
from llgym.utils.checks import whole_number

__all__ = ["Architecture"]

KINDS = ("cards", "mlp")
ANSWERS = 64  # the actions that are not cards
CARD_WIDTH = 64
# Rows are pooled by group: members in the hand, lives in the hand, the stage, and the rest.
GROUPS = 4
PRINTED_WIDTH, BOARD_WIDTH, ROW_INPUTS, PLAY_INPUTS = 64, CARDS_START + 20, 48, 16
# It rises when the same weights would come to mean something else.
VERSION = 1


@dataclass(frozen=True)
class Architecture:
    """What it takes to rebuild a network. `width` is that of its two hidden layers."""

    kind: str = "cards"
    width: int = 192
    obs_mode: str = "standard"
    version: int = VERSION

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"unknown network {self.kind!r}; choose from {', '.join(KINDS)}")
        if self.obs_mode not in LAYOUTS:
            raise ValueError(
                f"unknown obs_mode {self.obs_mode!r}; choose from {', '.join(LAYOUTS)}"
            )
        if self.kind == "cards" and self.obs_mode != "standard":
            raise ValueError(f'the card network reads obs_mode "standard", not {self.obs_mode!r}')
        if self.version != VERSION:
            raise ValueError(f"this llgym has network version {VERSION}, not {self.version!r}")
        whole_number("width", self.width, 1)

    def layers(self) -> dict[str, tuple[int, int]]:
        """The outputs and inputs of each linear layer."""
        width = self.width
        if self.kind == "mlp":
            inputs = LAYOUTS[self.obs_mode].size
            return {
                "first": (width, inputs),
                "second": (width, width),
                "head": (ACTION_COUNT + 1, width),
            }
        return {
            "printed": (CARD_WIDTH, PRINTED_WIDTH),
            "row": (CARD_WIDTH, ROW_INPUTS),
            "first": (width, BOARD_WIDTH + (GROUPS + 1) * CARD_WIDTH),
            "second": (width, width),
            "head": (ANSWERS + 1, width),
            "query": (3 * CARD_WIDTH, width),
            "key": (CARD_WIDTH, CARD_WIDTH),
            "play": (CARD_WIDTH, PLAY_INPUTS + 2 * CARD_WIDTH),
        }

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of each weight."""
        shapes: dict[str, tuple[int, ...]] = {}
        for name, shape in self.layers().items():
            shapes |= {f"{name}_weight": shape, f"{name}_bias": shape[:1]}
        return shapes | ({"embedding": (CARD_IDS, CARD_WIDTH)} if self.kind == "cards" else {})
