"""An arena's result as text."""

from llgym.analysis.arena.ratings import Rating
from llgym.analysis.arena.standings import Standings
from llgym.analysis.arena.tally import Tally
from llgym.text.columns import aligned
from llgym.text.words import ENGLISH, Words

__all__ = ["arena_text"]


def arena_text(result: Standings, words: Words = ENGLISH) -> str:
    numbers = range(len(result.entrants))
    against = [words.say("arena", "against", name=number + 1) for number in numbers]
    table = [["", *against, words.say("arena", "overall"), words.say("arena", "turns"), "Elo"]]
    ratings = [_elo(rating) for rating in result.ratings.values()]
    for row, label in enumerate(labels(result)):
        cells = ["-" if row == other else _rate(result.pairing(row, other)) for other in numbers]
        overall = result.overall(row)
        table.append([label, *cells, _rate(overall), f"{overall.mean_turns:.1f}", ratings[row]])
    footer = [*_by_agent(result, words), *notes(result, words)]
    return "\n".join([*heading(result, words), "", *aligned(table), "", *footer])


def labels(result: Standings) -> list[str]:
    return [f"{number}. {name}" for number, name in enumerate(result.names, 1)]


def heading(result: Standings, words: Words = ENGLISH) -> list[str]:
    settings = result.settings
    parts = [words.say("arena", "setting", games=settings["games"], seed=settings["seed"])]
    for part in ("deck", "agent"):
        name, *others = {getattr(entrant, part) for entrant in result.entrants}
        parts.append(words.say_if(not others, "arena", part, name=name))
    minutes = settings.get("practise")
    parts.append(words.say_if(minutes, "arena", "practice", minutes=minutes))
    return [words.say("arena", "title"), words.listed(parts)]


def notes(result: Standings, words: Words = ENGLISH) -> list[str]:
    first, agents = result.first_player, {entrant.agent for entrant in result.entrants}
    (low, high), rate = first.interval, first.win_rate
    return [
        words.say("arena", "first_player", rate=rate, low=low, high=high, games=first.games),
        words.say("arena", "length", turns=first.mean_turns, decisions=first.mean_decisions),
        words.say("arena", "undecided", draws=first.draws, truncated=first.truncations),
        *words.say_if(agents == {"heuristic"}, "arena", "heuristic").splitlines(),
    ]


def _by_agent(result: Standings, words: Words) -> list[str]:
    """Each agent's rating, where that is not already one row's."""
    ratings = result.agent_ratings
    if not 1 < len(ratings) < len(result.entrants):
        return []
    rows = [[name, _elo(rating)] for name, rating in ratings.items()]
    return [*aligned([[words.say("arena", "over_all_decks"), "Elo"], *rows]), ""]


def _elo(rating: Rating) -> str:
    return f"{rating.elo:+z.0f} ±{rating.high - rating.elo:.0f}"


def _rate(tally: Tally) -> str:
    """The interval is lopsided near 0 and 100, and this gives its longer side."""
    margin = max(abs(bound - tally.win_rate) for bound in tally.interval)
    return f"{100 * tally.win_rate:.1f} ±{100 * margin:.1f}"
