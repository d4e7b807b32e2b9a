"""Questions, their answers and a game's end, in words."""

from llgym.scene.prompts import End, Meaning, Question
from llgym.text.scripts import script_text
from llgym.text.words import ENGLISH, Words

# The sections that hold the words for the `value` of these kinds of answer.
_VALUES = {"colour": "icon", "player": "player", "deck_end": "deck_end", "energy": "energy"}


def question_text(question: Question, words: Words = ENGLISH) -> str:
    """What is asked, and by which card."""
    step, purpose = script_text(question.step, words), words.say("purpose", question.purpose)
    whose = words.say("whose", question.whose or "yours")
    about = _about(question, whose, words)
    text = words.say(
        "question",
        _wording(question),
        count=question.count,
        purpose=purpose,
        script=step,
        for_step=words.say_if(step and not purpose, "picking", "for_step", script=step),
        whose=whose,
        pile=_pile(question, whose, words),
        about=about,
        over=question.over and words.card(question.over),
        price=question.price,
        lowered=question.lowered,
        up_to=words.say_if(question.up_to, "picking", "up_to"),
        more=words.say_if(question.picked, "picking", "more"),
        ordered=words.say_if(question.ordered and question.count > 1, "picking", "ordered"),
        declinable=words.say_if(question.declinable, "picking", "declinable"),
    )
    if aside := _aside(question):
        text += words.say("aside", aside, about=about)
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


def _wording(question: Question) -> str:
    """The key of a question's words. Older replays lack the values that the fuller ones need."""
    match question:
        case Question(kind="energy", purpose="ready"):
            return "energy_to_ready"
        case Question(kind="energy") if question.step:
            return "energy_for_step"
        case Question(kind="number", purpose="pay" | "ready") if question.step:
            return "amount_of_energy"
        case Question(kind="yes_no") if question.step:
            return "optional_step"
        case Question(kind="baton" | "lower_price") if question.lowered is not None:
            return f"{question.kind}_with_prices"
        case Question(kind="area", purpose="play" | "move") if question.about:
            return f"area_to_{question.purpose}"
        case Question(kind="option" | "deck_end") if question.about:
            return f"{question.kind}_for_card"
    return question.kind


def _aside(question: Question) -> str | None:
    """The key of a sentence on what comes of the answer."""
    match question:
        case Question(kind="cards", purpose="set" | "mulligan"):
            return question.purpose
        case Question(kind="cards", purpose="keep", up_to=True):
            return "substitute"
        case Question(kind="cards") if question.price is not None:
            return "second_baton"
        case Question(kind="cards", ordered=True) if question.picked:
            return "lies_below"
        case Question(kind="use_trigger"):
            return "once_a_turn"
        case Question(kind="yes_no") if question.about:
            return "that_card"
    return None


def _pile(question: Question, whose: str, words: Words) -> str:
    """Where the cards to pick from are. The rules' own picks need no such words."""
    if not (question.zone and (question.step or question.zone == "waiting_room")):
        return ""
    key = question.zone if question.zone in ("stage", "deck") else "other"
    return words.say("pile", key, whose=whose, zone=words.say("zone", question.zone, area=""))


def _about(question: Question, whose: str, words: Words) -> str:
    card = words.card(question.about) if question.about else ""
    if not question.about_area:
        return card
    area = words.term("area", question.about_area)
    return words.say("pile", "member", card=card, whose=whose, area=area)


def answer_text(answer: Meaning, words: Words = ENGLISH) -> str:
    """No two answers to one question read the same."""
    twin = words.say_if(answer.twins, "answer", "twin", number=answer.twins + 1)
    price = words.say_if(answer.price is not None, "answer", "price", count=answer.price)
    return _answer_text(answer, words) + twin + price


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
        _answer_wording(answer),
        script=script_text(answer.script, words),
        card=answer.card and words.card(answer.card),
        over=answer.over and words.card(answer.over),
        whose=words.say("whose", "theirs" if answer.opponents else "yours"),
        area=area,
        zone=answer.zone and words.say("zone", answer.zone, area=area),
        purpose=words.say("purpose", answer.purpose),
        value=value,
    )


def _answer_wording(answer: Meaning) -> str:
    match answer:
        case Meaning(kind="play" | "area") if answer.over:
            return f"{answer.kind}_over"
        case Meaning(kind="yes") if answer.script:
            return "yes_to_step"
        case Meaning(kind="pick_nothing" | "stop_picking", purpose="set"):
            return f"{answer.kind}_to_set"
        case Meaning(kind="number", purpose="pay" | "ready"):
            return "amount_of_energy"
    return answer.kind


def end_text(end: End, viewer: int, words: Words = ENGLISH) -> str:
    key = {None: "draw", viewer: "you_won"}.get(end.winner, "you_lost")
    return words.say("end", "stopped" if end.stopped else key)
