"""Decks in the YAML form that fan-made simulators share."""

from collections.abc import Iterator

import yaml

from llgym.decks.legality import DeckError, Entry, Listed

MAX_LENGTH = 100_000
MAX_DEPTH = 20
MAX_EVENTS = 10_000


def read_yaml(text: str) -> Listed:
    if len(text) > MAX_LENGTH:
        raise DeckError(f"not a deck: over {MAX_LENGTH:,} characters of YAML")
    try:
        _refuse_unbounded(text)
        # Nodes, unlike loaded values, keep their lines and repeated keys.
        document = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise DeckError(f"{place}not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise DeckError(f"not valid YAML: {error}") from None
    if not isinstance(document, yaml.MappingNode):
        raise DeckError("expected YAML with a main_deck")
    sections = [node for key, node in document.value if key.value in ("main_deck", "energy_deck")]
    entries = [entry for section in sections for entry in _entries(section)]
    return Listed(_scalars(document).get("player_name", ""), entries)


def _refuse_unbounded(text: str) -> None:
    depth = 0
    for count, event in enumerate(yaml.parse(text, yaml.SafeLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise DeckError("YAML aliases are not supported; write each card out")
        if depth > MAX_DEPTH:
            raise DeckError("nested too deeply to be a deck")
        if count > MAX_EVENTS:
            raise DeckError("too many values to be a deck")


def _scalars(node: yaml.Node) -> dict[str, str]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return {
        k.value: v.value for k, v in pairs if isinstance(k.value, str) and isinstance(v.value, str)
    }


def _entries(node: yaml.Node) -> Iterator[Entry]:
    place, fields = f"line {node.start_mark.line + 1}", _scalars(node)
    if "card_code" in fields:
        yield Entry(place, fields["card_code"], fields.get("count", ""))
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _entries(item)
    elif isinstance(node, yaml.MappingNode) and not any(fields.values()):
        for _, group in node.value:
            yield from _entries(group)
    elif not node.tag.endswith(":null"):
        yield Entry(place, problem="expected card_code and count")
