"""What the browser is sent of a game in play: only what its player may know."""

from collections.abc import Sequence

from msgspec.structs import asdict

from llgym.agents.base import Agent, legal_action
from llgym.agents.search import searches
from llgym.analysis.coach import changes
from llgym.analysis.odds import chance_if_last_pick
from llgym.game.actions import legal_ids, meaning_of
from llgym.game.game import Game
from llgym.game.prices import price_of_play
from llgym.game.prompts import question_of
from llgym.game.table import board_of
from llgym.text.coaching import changes_text
from llgym.text.narration import line_of
from llgym.text.prompts import answer_text, question_text
from llgym.text.words import Words
from llgym.viewer.values import Json, lines_json, prompt_parts, spotlight_of
from llgym.web.match import Beat, Match, for_an_agent
from llgym.web.news import news_json

_MOST_HINTS, _LEAST_SHARE = 3, 0.005


def shown_match(match: Match, adviser: Agent, words: Words, beats: Sequence[Beat] = ()) -> Json:
    stored, game, events = match.stored, match.game, match.events
    names = stored.names_in(words)
    return {
        "revision": stored.revision,
        "names": names,
        "decks": stored.decks,
        "you": stored.you,
        "adviser": match.moves.adviser,
        "beats": [
            {"board": board, "told": told, "spotlight": spotlight_of(events[told - 1])}
            for board, told in beats
        ],
        "account": lines_json((line_of(event, words) for event in events), names, words),
        "fresh": match.fresh,
        "news": news_json(events[match.fresh :], stored.you, names, words),
        "board": board_of(game.state, stored.you),
        "decision": _decision(game, words) if stored.in_play else None,
        "win_chance": adviser.win_chance(for_an_agent(game)) if stored.in_play else None,
        "can_undo": match.can_undo,
        "end": None if stored.in_play else {"ending": stored.ending, "winner": stored.winner},
    }


def hints(game: Game, adviser: Agent, words: Words) -> list[Json]:
    """The adviser's choice, and the likeliest others if it has a policy, with what each changes."""
    seen = for_an_agent(game)
    shares = adviser.probabilities(seen.copy()) or {}
    likely = (action for action, share in shares.items() if share >= _LEAST_SHARE)
    best = sorted(likely, key=lambda action: -shares[action])
    if searches(adviser) or not best:
        best.insert(0, legal_action(adviser, game, adviser.act(seen)).id)
    return [
        {"id": id, "share": shares.get(id), "why": changes_text(changes(game, id), words)}
        for id in list(dict.fromkeys(best))[:_MOST_HINTS]
    ]


def _decision(game: Game, words: Words) -> Json:
    question = question_of(game.state)
    return {
        "player": game.to_move,
        "question": question,
        "prompt": question_text(question, words),
        "options": [_option(game, action, words) for action in legal_ids(game.state)],
    } | prompt_parts(question, words)


def _option(game: Game, action: int, words: Words) -> Json:
    meaning = meaning_of(game.state, action)
    option = asdict(meaning) | {"text": answer_text(meaning, words)}
    option["chance"] = chance_if_last_pick(game, action)
    if meaning.kind == "play":
        price = price_of_play(game.state, action)
        option["energy"] = min((due for due in price if due is not None), default=0)
        option["baton_touch"] = price.baton_touch is not None
    return {key: value for key, value in option.items() if value is not None}
