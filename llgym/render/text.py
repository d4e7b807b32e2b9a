"""The board as text."""

from collections import Counter
from collections.abc import Iterable, Iterator

from llgym.cards.bytecode import AREAS, HEART_KINDS, Flag, Stat, Zone
from llgym.cards.facts import COLOURS
from llgym.engine import state
from llgym.engine.basics import has, slots_of
from llgym.engine.primitives import count, each
from llgym.engine.queries import active_energy, all_energy
from llgym.engine.state import NO_CARD, Energy, Member, Player, Prompt, Status
from llgym.engine.turn import LIVES_TO_WIN
from llgym.engine.values import card_value, member_value, price_of
from llgym.envs.actions import card_in
from llgym.envs.game import Game
from llgym.envs.one_record import tables

_LABEL_WIDTH = 16


def board_text(game: Game, viewer: int) -> str:
    """Both sides of the table, the viewer's last, then what the viewer is being asked."""
    lines = [headline(game, viewer)]
    for player in (1 - viewer, viewer):
        lines += ["", *side_lines(game.state, player, viewer)]
    return "\n".join([*lines, "", *closing_lines(game, viewer)])


def headline(game: Game, viewer: int) -> str:
    first = "you go" if game.state.first == viewer else "the opponent goes"
    return f"Turn {game.turn}, {game.phase.replace('_', ' ')} phase; {first} first"


def closing_lines(game: Game, viewer: int) -> list[str]:
    g = game.state
    if g.status == Status.TRUNCATED:
        return ["The game was stopped at a limit."]
    if game.done:
        return [{None: "The game is a draw.", viewer: "You won."}.get(game.winner, "You lost.")]
    if g.to_move != viewer:
        return ["Waiting for the opponent."]
    picked = g.choice.picked if g.prompt == Prompt.CARDS else 0
    owner = g.players[picked != slots_of(picked)]
    return [*_listed("picked", _grouped(owner, slots_of(picked))), game.prompt]


def side_lines(g: state.Game, player: int, viewer: int, brief: bool = False) -> Iterator[str]:
    """One player's half of the table. `brief` only counts the waiting room."""
    p, own = g.players[player], player == viewer
    cards = p.cards
    frozen = p.energy[Energy.FROZEN_ACTIVE] + p.energy[Energy.FROZEN_WAITING]
    yield (
        f"{'You' if own else 'Opponent'} (player {player}): "
        f"{count(cards[Zone.SUCCESS])} of {LIVES_TO_WIN} lives, "
        f"energy {active_energy(p)}/{all_energy(p)}{f' ({frozen} frozen)' if frozen else ''}, "
        f"hand {count(cards[Zone.HAND])}, deck {p.deck_size}"
    )
    for area, member in zip(AREAS, p.members, strict=True):
        yield from _listed(area, [_member_text(p, member)])
        yield from _listed("  under it", _grouped(p, member.under))
    yield from _listed("live zone", _in_full(g, player, cards[Zone.LIVE]))
    if own:
        yield from _listed("face down", _in_full(g, player, cards[Zone.SET]))
    elif cards[Zone.SET]:
        yield from _listed("face down", [str(count(cards[Zone.SET]))])
    for label, zone in (("yell", Zone.YELL), ("success", Zone.SUCCESS), ("held", Zone.HELD)):
        yield from _listed(label, _grouped(p, cards[zone]))
    waiting = cards[Zone.WAITING]
    yield from _listed(
        "waiting room", [f"{count(waiting)} cards"] if brief else _grouped(p, waiting)
    )
    known = p.owner_knows if own else p.rival_knows
    deck = enumerate(reversed(p.deck[: p.deck_size]), 1)
    yield from _listed("in the deck", [f"{n}. {card_in(p, s)}" for n, s in deck if has(known, s)])
    if own:
        yield from _listed("hand", _in_full(g, player, cards[Zone.HAND]))
    else:
        yield from _listed(
            "known to hold", _grouped(p, known & (cards[Zone.HAND] | cards[Zone.SET]))
        )


def _listed(label: str, texts: Iterable[str]) -> Iterator[str]:
    for index, text in enumerate(texts):
        yield f"  {'' if index else label:{_LABEL_WIDTH}}{text}"


def _grouped(p: Player, slots: int) -> list[str]:
    copies = Counter(card_in(p, slot) for slot in each(slots))
    return [f"{card} x{number}" if number > 1 else str(card) for card, number in copies.items()]


def _hearts(values: list[int], last: str) -> str:
    counts = zip(values, (*COLOURS, last), strict=True)
    return ", ".join(f"{number} {colour}" for number, colour in counts if number) or "no hearts"


def _member_text(p: Player, member: Member) -> str:
    if member.slot == NO_CARD:
        return "-"
    parts = [
        f"cost {member_value(member, Stat.COST)}",
        f"blades {member_value(member, Stat.BLADES)}",
        _hearts([member_value(member, kind) for kind in range(HEART_KINDS)], "wild"),
        "waiting" if member.flags & Flag.WAITING else "",
        "entered this turn" if member.flags & Flag.ENTERED else "",
        f"{member.energy} energy under it" if member.energy else "",
    ]
    return f"{card_in(p, member.slot)}: {'; '.join(filter(None, parts))}"


def _in_full(g: state.Game, player: int, slots: int) -> Iterator[str]:
    p, db = g.players[player], tables()
    for slot in each(slots):
        card = card_in(p, slot)
        hearts = [card_value(g, db, player, slot, kind) for kind in range(HEART_KINDS)]
        if card.kind == "live":
            score = card_value(g, db, player, slot, Stat.SCORE)
            yield f"{card}: live; score {score}; needs {_hearts(hearts, 'any')}"
        else:
            price = price_of(g, db, player, slot)
            yield f"{card}: cost {price}; blades {card.blades}; {_hearts(hearts, 'wild')}"
