"""The engine's constructed decks, outside a game."""

import numpy as np

from llgym.backends import Settings, backend_class
from llgym.core.codes import SLOTS
from llgym.core.deck_tables import CONSTRUCTED
from llgym.decks.choices import PoolChoice, pool_ids
from llgym.engine.batch import Command
from llgym.engine.state.record import GameState


def constructed_decks(
    count: int, seed: int = 0, card_pool: PoolChoice = None, backend: str | None = None
) -> np.ndarray:
    """An int16 array with a row of 60 ascending card ids for each deck."""
    decks = (CONSTRUCTED,), (CONSTRUCTED,)
    settings = Settings(decks, pool_ids(card_pool), obs_mode="compressed", obs_dtype="uint8")
    games = -(-count // 2)
    batch = backend_class(backend)(settings, games)
    batch.seeds[...] = batch.from_host(np.random.default_rng(seed).integers(2**62, size=games))
    batch.run(Command.DEAL)
    states = map(GameState.from_buffer, batch.to_host(batch.games))
    ids = b"".join(bytes(player.ids) for state in states for player in state.players)
    return np.frombuffer(ids, np.int16).reshape(-1, SLOTS)[:count].copy()
