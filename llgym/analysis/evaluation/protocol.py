"""What the benchmark plays. Papers cite it, so any change here needs a new `VERSION`."""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from llgym.agents import Agent, agent
from llgym.decks.deck import Deck, shipped_files

VERSION = 1
# The held-out lists. They are named here so that the field can change.
ARCHETYPES = {
    "muse_heartbeat": ("heartbeat", "heartbeat_music_start", "crossroads", "crossroads_kaguya"),
    "true_dreams": ("true_dreams", "lets_be_one", "lets_be_one_we_will", "lets_be_one_keke"),
    "cerise_bouquet": (
        "hasunosora_2_11_4",
        "cerise_hanamusubi",
        "cerise_yume_wazurai",
        "cerise_kozue",
    ),
    "la_bella_patria": ("bella_patria_ramp", "yellow_green"),
    "saint_snow": ("aqours_bp5",),
    "vivid_world": ("blue_purple",),
    "dollchestra": ("dollchestra",),
    "5yncri5e": ("jellyfish",),
}
# The archetypes take turns, so that a small budget meets as many as it can.
LISTS = tuple(filter(None, itertools.chain(*itertools.zip_longest(*ARCHETYPES.values()))))
ARCHETYPE_OF = np.array([kind for name in LISTS for kind in ARCHETYPES if name in ARCHETYPES[kind]])
OPPONENTS = ("random", "heuristic", "champion-1", "champion-2", "champion-3")
# Against each opponent. Half are mirrors, and half go four times round every pair in both seats.
GAMES = 4896
FIRST_SEED = 10**12
MAX_TURNS, MAX_DECISIONS = 100, 2000
RESPONSE_LIST = "lets_be_one"


class Fixtures(NamedTuple):
    """For each game: the two players' places in the lists, the agent's seat, and the deal."""

    own: np.ndarray
    other: np.ndarray
    seats: np.ndarray  # 0 goes first
    seeds: np.ndarray


def fixtures(games: int = GAMES) -> Fixtures:
    """The protocol's first games. However few, they balance the seats, the lists and mirrors."""
    count, numbers = len(LISTS), np.arange(games)
    pairs, across = np.divmod(numbers, 2)
    rounds, own = np.divmod(pairs, count)
    # In a round each side holds each list once, so that the lists' own strengths cancel.
    other = (own + across * (1 + rounds % (count - 1))) % count
    return Fixtures(own, other, (own + rounds + across) % 2, FIRST_SEED + numbers)


@functools.cache
def listed(name: str) -> Deck:
    """The list that ships, whatever file of that name the caller's folder holds."""
    return Deck.load(shipped_files()[name])


def opponent(name: str) -> Agent:
    return agent(name, seed=0, greedy=True)
