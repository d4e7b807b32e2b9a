"""The board and its cards as text."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from llgym.cards.card import Card
from llgym.cards.catalogue import card
from llgym.core.codes import AREAS
from llgym.core.primitives import each
from llgym.engine.rules.turn import LIVES_TO_WIN
from llgym.engine.state.card_sets import slots_of
from llgym.engine.state.record import Prompt, Status
from llgym.game.actions import card_in
from llgym.game.game import Game
from llgym.game.table import Board, Face, Side, board_of, hearts_text
from llgym.printable import printable

Lookup = Callable[[str], Card]
_LABEL_WIDTH = 16


def board_text(game: Game, viewer: int) -> str:
    """Both sides of the table, the viewer's last, then what the viewer is being asked."""
    return "\n".join([*table_lines(game, viewer), "", *closing_lines(game, viewer)])


def table_lines(game: Game, viewer: int, brief: bool = False) -> list[str]:
    board = board_of(game.state, viewer)
    lines = [headline(board, viewer)]
    for player, name in ((1 - viewer, "Opponent"), (viewer, "You")):
        lines += ["", *side_lines(board.sides[player], f"{name} (player {player})", card, brief)]
    return lines


def headline(board: Board, viewer: int) -> str:
    first = "you go" if board.first_player == viewer else "the opponent goes"
    return f"{moment(board)}; {first} first"


def moment(board: Board) -> str:
    return f"Turn {board.turn}, {board.phase.replace('_', ' ')} phase"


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
    names = (card_in(owner, slot) for slot in each(slots_of(picked)))
    return [*_listed("picked", grouped(names)), game.prompt]


def side_lines(side: Side, title: str, lookup: Lookup, brief: bool) -> Iterator[str]:
    """One player's half of the table. `brief` only counts the waiting room."""

    def pile(label: str, numbers: list[str]) -> Iterator[str]:
        return _listed(label, grouped(map(lookup, numbers)))

    def in_full(label: str, faces: list[Face]) -> Iterator[str]:
        return _listed(label, (_face_text(face, lookup(face.card)) for face in faces))

    frozen = f" ({side.frozen_energy} frozen)" if side.frozen_energy else ""
    yield (
        f"{title}: {len(side.success)} of {LIVES_TO_WIN} lives, "
        f"energy {side.active_energy}/{side.energy}{frozen}, "
        f"hand {side.hand_size}, deck {side.deck_size}"
    )
    for area, member in zip(AREAS, side.stage, strict=True):
        yield from in_full(area, [member]) if member else _listed(area, ["-"])
        yield from pile("  under it", member.under if member else [])
    yield from in_full("live zone", side.live_zone)
    yield from in_full("face down", side.face_down)
    if side.face_down_size and not side.face_down:
        yield from _listed("face down", [str(side.face_down_size)])
    yield from pile("yell", side.yell)
    yield from pile("success", side.success)
    yield from pile("held", side.held)
    if brief and side.waiting_room:
        yield from _listed("waiting room", [cards_text(len(side.waiting_room))])
    else:
        yield from pile("waiting room", side.waiting_room)
    known = side.known_deck.items()
    yield from _listed("in the deck", [f"{place}. {lookup(number)}" for place, number in known])
    yield from in_full("hand", side.hand)
    yield from pile("known to hold", side.known_to_hold)


def grouped(items: Iterable[object]) -> list[str]:
    copies = Counter(map(str, items))
    return [f"{text} x{number}" if number > 1 else text for text, number in copies.items()]


def cards_text(number: int) -> str:
    return f"{number} card{'' if number == 1 else 's'}"


def card_text(entry: Card) -> str:
    stats = {"cost": entry.cost, "blades": entry.blades, "score": entry.score}
    stats["points"] = entry.points or None
    icons = {"hearts": entry.hearts, "needs": entry.needs, "yell": entry.yell}
    lines = [
        ", ".join([entry.kind, *entry.groups, *entry.units]),
        ", ".join(f"{name} {value}" for name, value in stats.items() if value is not None),
        *(
            f"{name}: {', '.join(f'{count} {icon}' for icon, count in counts.items())}"
            for name, counts in icons.items()
            if counts
        ),
        *(f"> {line}" for line in entry.text.splitlines()),
    ]
    if entry.unscripted:
        lines.append("its abilities have no script, so it cannot be played")
    heading = "  ".join(dict.fromkeys(filter(None, (entry.number, entry.name, entry.name_ja))))
    return "\n  ".join([heading, *map(printable, lines)])


def _listed(label: str, texts: Iterable[str]) -> Iterator[str]:
    for index, text in enumerate(texts):
        yield f"  {'' if index else label:{_LABEL_WIDTH}}{text}"


def _face_text(face: Face, printed: Card) -> str:
    hearts = hearts_text(face.hearts)
    if printed.kind == "live":
        return f"{printed}: live; score {face.score}; needs {hearts}"
    parts = [
        f"cost {face.cost}; blades {face.blades}; {hearts}",
        "waiting" if face.waiting else "",
        "entered this turn" if face.entered else "",
        f"{face.energy} energy under it" if face.energy else "",
    ]
    return f"{printed}: {'; '.join(filter(None, parts))}"
