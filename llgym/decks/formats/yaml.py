"""Decks in the YAML form that fan-made simulators share."""

from collections.abc import Iterator

import yaml

from llgym.decks.formats.typed import plain
from llgym.decks.legality import DeckError, Entry, Listed
from llgym.utils.messages import Message, placed

MAX_LENGTH = 100_000
MAX_DEPTH = 20
MAX_EVENTS = 10_000
COLLECTION_FACTOR = 10  # by which the length and the events of a collection may be more
# Only the compiled loader reads a whole collection in good time.
_FAST_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml(text: str, collection: bool = False) -> Listed:
    factor, loader = (COLLECTION_FACTOR, _FAST_LOADER) if collection else (1, yaml.SafeLoader)
    if len(text) > MAX_LENGTH * factor:
        raise DeckError(Message("long_yaml", limit=MAX_LENGTH * factor))
    try:
        _refuse_unbounded(yaml.parse(text, loader), MAX_EVENTS * factor)
        # Nodes, unlike loaded values, keep their lines and repeated keys.
        document = yaml.compose(text, loader)
    except DeckError:
        raise
    except yaml.MarkedYAMLError as error:
        place = Message("line", nth=error.problem_mark.line + 1) if error.problem_mark else ""
        raise DeckError(placed(place, Message("not_yaml"))) from None
    except (yaml.YAMLError, ValueError):
        raise DeckError(Message("not_yaml")) from None
    if not isinstance(document, yaml.MappingNode):
        raise DeckError(Message("no_main_deck"))
    sections = [node for key, node in document.value if key.value in ("main_deck", "energy_deck")]
    entries = [entry for section in sections for entry in _entries(section)]
    return Listed(_scalars(document).get("player_name", ""), entries)


def _refuse_unbounded(events: Iterator[yaml.Event], most_events: int) -> None:
    depth = 0
    for count, event in enumerate(events):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise DeckError(Message("aliases"))
        if depth > MAX_DEPTH:
            raise DeckError(Message("deep_deck"))
        if count > most_events:
            raise DeckError(Message("deck_values"))


def _scalars(node: yaml.Node) -> dict[str, str]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return {
        k.value: v.value for k, v in pairs if isinstance(k.value, str) and isinstance(v.value, str)
    }


def _entries(node: yaml.Node) -> Iterator[Entry]:
    place, fields = Message("line", nth=node.start_mark.line + 1), _scalars(node)
    if "card_code" in fields and "count" in fields:
        yield Entry(place, plain(fields["card_code"]), fields["count"])
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _entries(item)
    elif isinstance(node, yaml.MappingNode) and not any(fields.values()):
        for _, group in node.value:
            yield from _entries(group)
    elif not node.tag.endswith(":null"):
        yield Entry(place, problem=Message("code_and_count"))
