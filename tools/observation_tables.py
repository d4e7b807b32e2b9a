"""Rewrites the tables of observations.md from the layouts: python -m tools.observation_tables"""

from collections.abc import Iterable
from pathlib import Path

from llgym.core.card_rows import CARD_FIELDS, Field
from llgym.engine.observation.layout import (
    DECISION_FIELDS,
    LAYOUTS,
    MEMBER_FIELDS,
    SIDE_FIELDS,
    SLOT_FIELDS,
)

PAGE = Path(__file__).parents[1] / "docs" / "observations.md"
MARK = "<!-- The rest is written by `python -m tools.observation_tables`. -->\n"
FIELDS = {
    "`decision`": DECISION_FIELDS,
    "`players`": SIDE_FIELDS,
    "`stage`": MEMBER_FIELDS,
    "`slots`": SLOT_FIELDS,
    "A card's row": CARD_FIELDS,
    **{f"`{block.name}`": block.fields for block in LAYOUTS["complete"].blocks[5:]},
}


def table(title: str, header: list[str], rows: Iterable[list[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return f"\n### {title}\n\n" + "".join(f"| {' | '.join(map(str, row))} |\n" for row in lines)


def field_rows(fields: tuple[Field, ...]) -> Iterable[list[object]]:
    offset = 0
    for field in fields:
        yield [f"`{field.name}`", offset, field.size, field.unit, field.meaning]
        offset += field.size


def updated(page: str) -> str:
    text = page.partition(MARK)[0] + MARK + "\n## Blocks\n"
    for name, layout in LAYOUTS.items():
        rows: list[list[object]] = [
            [f"`{block.name}`", layout.start(block.name), block.rows, block.width, block.meaning]
            for block in layout.blocks
        ]
        header = ["block", "start", "rows", "width", "holds"]
        text += table(f"`{name}`: {layout.size:,} values", header, rows)
    text += "\n## Fields\n"
    for title, fields in FIELDS.items():
        text += table(title, ["field", "offset", "size", "unit", "meaning"], field_rows(fields))
    return text


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8")
