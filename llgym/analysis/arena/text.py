"""An arena's result as text."""

import unicodedata
from collections.abc import Sequence

from llgym.analysis.arena.ratings import Rating
from llgym.analysis.arena.results import ArenaResult
from llgym.analysis.arena.tally import Tally

__all__ = ["arena_text"]

_HEURISTIC_ALONE = (
    "The pilot is the heuristic: a few fixed rules, which the champion beats in most games.",
    "It may rank decks wrongly, so judge a list with --agents champion or llgym compare.",
)


def arena_text(result: ArenaResult) -> str:
    numbers = range(len(result.entrants))
    table = [["", *(f"vs {number + 1}" for number in numbers), "overall", "turns", "Elo"]]
    ratings = [_elo(rating) for rating in result.ratings.values()]
    for row, label in enumerate(labels(result)):
        cells = ["-" if row == other else _rate(result.pairing(row, other)) for other in numbers]
        overall = result.overall(row)
        table.append([label, *cells, _rate(overall), f"{overall.mean_turns:.1f}", ratings[row]])
    footer = [*_by_agent(result), *notes(result)]
    return "\n".join([*heading(result), "", *aligned(table), "", *footer])


def labels(result: ArenaResult) -> list[str]:
    return [f"{number}. {name}" for number, name in enumerate(result.names, 1)]


def heading(result: ArenaResult) -> list[str]:
    setting = f"{result.settings['games']:,} games a pairing, seed {result.settings['seed']}"
    for part in ("deck", "agent"):
        name, *others = {getattr(entrant, part) for entrant in result.entrants}
        setting += "" if others else f", {part} {name}"
    if minutes := result.settings.get("practise"):
        setting += f", {minutes:g} min of practice a deck"
    return ["Win rate of each row against each column, in %, with 95% intervals", setting]


def notes(result: ArenaResult) -> list[str]:
    first = result.first_player
    low, high = first.interval
    return [
        f"First player: wins {first.win_rate:.1%} ({low:.1%} to {high:.1%}) "
        f"of {first.games:,} games",
        f"Mean length: {first.mean_turns:.1f} turns, {first.mean_decisions:.0f} decisions",
        f"Draws: {first.draws:,}. Truncated: {first.truncations:,}. Each counts as half a win.",
        *(_HEURISTIC_ALONE if {e.agent for e in result.entrants} == {"heuristic"} else ()),
    ]


def _by_agent(result: ArenaResult) -> list[str]:
    """Each agent's rating, where that is not already one row's."""
    ratings = result.agent_ratings
    if not 1 < len(ratings) < len(result.entrants):
        return []
    rows = [[name, _elo(rating)] for name, rating in ratings.items()]
    return [*aligned([["Over all decks", "Elo"], *rows]), ""]


def _elo(rating: Rating) -> str:
    return f"{rating.elo:+z.0f} ±{rating.high - rating.elo:.0f}"


def _rate(tally: Tally) -> str:
    """The interval is lopsided near 0 and 100, and this gives its longer side."""
    margin = max(abs(bound - tally.win_rate) for bound in tally.interval)
    return f"{100 * tally.win_rate:.1f} ±{100 * margin:.1f}"


def aligned(table: list[list[str]], to_left: Sequence[bool] = (True,)) -> list[str]:
    """Rows as lines. The columns that `to_left` does not mark line up on the right."""
    widths = [max(map(_width, cells)) for cells in zip(*table, strict=True)]

    def padded(cell: str, width: int, left: bool) -> str:
        room = " " * (width - _width(cell))
        return cell + room if left else room + cell

    sides = [*to_left, *[False] * len(widths)]
    return ["  ".join(map(padded, row, widths, sides)).rstrip() for row in table]


def _width(text: str) -> int:
    """Columns in a terminal, where Japanese letters take two."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
