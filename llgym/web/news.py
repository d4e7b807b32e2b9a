"""What has happened since the person last moved, briefly enough to stay beside the question."""

from collections.abc import Sequence

from llgym.scene.events import (
    AbilityBegan,
    Declined,
    Ended,
    EnergyChanged,
    Event,
    HeartsChecked,
    Judged,
    Moved,
    Revealed,
    TurnBegan,
    Yelled,
)
from llgym.text.narration import line_of
from llgym.text.words import Words
from llgym.viewer.values import Json, page_words


def news_json(
    events: Sequence[Event], you: int, names: tuple[str, str], words: Words
) -> list[Json]:
    """Sentences without their subjects, except where `player` is None."""
    own = page_words(words.language)
    news: list[Json] = []
    for event in filter(_is_news, events):
        line, cards = line_of(event, words), words.names(event.cards)
        if isinstance(event, HeartsChecked | AbilityBegan):
            news.append(
                {"player": line.player, "text": own[f"news.{line.kind}"].format(cards=cards)}
            )
        elif line.form:
            news.append({"player": None, "text": line.told(names, words).strip()})
        elif not (line.player == you and isinstance(event, Moved) and line.kind == "action"):
            news.append({"player": line.player, "text": line.text})
    return news


def _is_news(event: Event) -> bool:
    """Results are shown apart, and what every turn has goes without saying."""
    drew = isinstance(event, Moved) and (event.origin, event.destination) == ("deck", "hand")
    if drew or isinstance(event, EnergyChanged | Revealed):
        return event.by_ability
    return not isinstance(event, TurnBegan | Yelled | Declined | Judged | Ended)
