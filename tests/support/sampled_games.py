"""Decisions from seeded random play, over random decks and the built-in ones."""

import functools
import random

import llgym


def random_step(game: llgym.Game, rng: random.Random) -> None:
    """Take a random action, passing less often than chance would, so that more happens."""
    actions = game.legal_actions()
    game.step(rng.choice(actions[1:] if rng.random() < 0.5 else actions))


@functools.cache
def _decisions() -> list[llgym.Game]:
    decks = [(name, name) for name in llgym.Deck.built_in()] + [("random", "random")] * 12
    found = []
    for seed, pair in enumerate(decks):
        pool = "bp7" if "random" in pair else None  # so that new cards change no game
        game, rng = llgym.Game(*pair, seed=seed, card_pool=pool), random.Random(seed)
        while not game.done and game.turn <= 14:
            found.append(game.copy())
            random_step(game, rng)
    return found


def sampled_games(per_kind: int) -> list[llgym.Game]:
    """Copies of up to so many decisions of each phase, prompt and player; the first is included."""
    kinds: dict[tuple[str, int, int], list[llgym.Game]] = {}
    for game in _decisions():
        kinds.setdefault((game.phase, game.state.prompt, game.to_move), []).append(game)
    spread = [games[:: -(-len(games) // per_kind)] for games in kinds.values()]
    return [game.copy() for games in spread for game in games]


def received(game: llgym.Game, viewer: int) -> list[object]:
    """Everything that a player is given."""
    modes = ("standard", "compressed", "attention", "imax", "complete")
    actions = game.legal_actions() if game.to_move == viewer else []
    return [
        *(game.observe(viewer, mode, "uint8").tobytes() for mode in modes),
        [(action, str(action)) for action in actions],
        game.render(viewer),
    ]
