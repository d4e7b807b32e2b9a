"""Questions, their answers and a game's end, in words."""

from llgym.scene.prompts import End, Meaning, Question
from llgym.text.scripts import script_text
from llgym.text.words import ENGLISH, Words

# The sections that hold the words for the `value` of these kinds of answer.
_VALUES = {"colour": "icon", "player": "player", "deck_end": "deck_end", "energy": "energy"}


def question_text(question: Question, words: Words = ENGLISH) -> str:
    """What is asked, and by which card."""
    kind = question.kind
    if kind == "energy" and question.purpose == "ready":
        kind = "energy_to_ready"
    text = words.say(
        "question",
        kind,
        count=question.count,
        purpose=words.say("purpose", question.purpose),
        over=question.over and words.card(question.over),
        up_to=words.say_if(question.up_to, "picking", "up_to"),
        more=words.say_if(question.picked, "picking", "more"),
        ordered=words.say_if(question.ordered, "picking", "ordered"),
        declinable=words.say_if(question.declinable, "picking", "declinable"),
    )
    if question.card is None:
        return text[:1].upper() + text[1:]
    script = script_text(question.script, words)
    return words.say(
        "asker",
        "theirs" if question.opponents else "yours",
        card=words.card(question.card),
        ability=words.say_if(script, "asker", "ability", script=script),
        question=text,
    )


def answer_text(answer: Meaning, words: Words = ENGLISH) -> str:
    """No two answers to one question read the same."""
    twin = words.say_if(answer.twins, "answer", "twin", number=answer.twins + 1)
    return _answer_text(answer, words) + twin


def _answer_text(answer: Meaning, words: Words) -> str:
    kind, value = answer.kind, answer.value
    if kind == "option":
        if answer.script:
            cards = words.listed(map(words.card, answer.about))
            key, at = "about_member" if answer.about_area else "about", answer.about_area or ""
            about = words.say_if(cards, "answer", key, cards=cards, area=words.term("area", at))
            return script_text(answer.script, words) + about
        value = int(value or 0) + 1
    elif kind in _VALUES:
        value = words.term(_VALUES[kind], str(value))
    area = answer.area and words.term("area", answer.area)
    return words.say(
        "answer",
        "play_over" if answer.over else kind,
        card=answer.card and words.card(answer.card),
        over=answer.over and words.card(answer.over),
        whose=words.say("whose", "theirs" if answer.opponents else "yours"),
        area=area,
        zone=answer.zone and words.say("zone", answer.zone, area=area),
        purpose=words.say("purpose", answer.purpose),
        value=value,
    )


def end_text(end: End, viewer: int, words: Words = ENGLISH) -> str:
    key = {None: "draw", viewer: "you_won"}.get(end.winner, "you_lost")
    return words.say("end", "stopped" if end.stopped else key)
