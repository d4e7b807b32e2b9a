"""A replay's frames as the viewer takes them."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import to_builtins

from llgym.cards.card import Card
from llgym.replays.frames import Decision, Frame
from llgym.scene.events import Event, HeartsChecked
from llgym.text.prompts import question_text
from llgym.text.words import Words
from llgym.viewer.values import Json, lines_json, prompt_parts, spotlight_of


def frame_json(
    frame: Frame, names: tuple[str, str], cards: Mapping[str, Card], words: Words
) -> Json:
    check = _heart_check(frame, cards)
    return {
        "board": frame.board,
        "account": lines_json(frame.account, names, words),
        "decision": frame.decision and _decision_json(frame.decision, words),
        "spotlight": check and spotlight_of(check),
    }


def _decision_json(decision: Decision, words: Words) -> Json:
    """A prompt that a file spells out for itself stays whole."""
    if (question := decision.question) and decision.prompt == question_text(question, words):
        return to_builtins(decision) | prompt_parts(question, words)
    return to_builtins(decision)


def _heart_check(frame: Frame, cards: Mapping[str, Card]) -> Event | None:
    """The check that a frame stops at. Version 1 has no events, but its table says as much."""
    if frame.decision or not frame.account or frame.account[-1].kind not in ("success", "failure"):
        return None
    if frame.events:
        return frame.events[-1]
    line = frame.account[-1]
    side = frame.board.sides[line.player]
    yell = _summed(cards[number].yell for number in side.yell)
    return HeartsChecked(
        line.kind == "success",
        needs=_summed(face.hearts for face in side.live_zone),
        stage=_summed(face.hearts for face in side.stage if face),
        yell={name: count for name, count in yell.items() if name not in ("draw", "score")},
        player=line.player,
    )


def _summed(tables: Iterable[dict[str, int]]) -> dict[str, int]:
    return dict(sum(map(Counter, tables), Counter[str]()))
