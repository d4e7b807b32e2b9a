"""Prints the fields of an observation mode, or rewrites the menu's in docs/observations.md."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from llgym.engine.menu.layout import MENU, OBSERVATIONS
from llgym.engine.observation.layout import Layout

PAGE = Path(__file__).parents[1] / "docs" / "observations.md"
MARK = "<!-- The rest is written by `python -m tools.observation_tables`. -->\n"


def listing(layout: Layout) -> Iterator[str]:
    yield f"{layout.size:,} values. A float32 value is the plain one divided by its field's unit."
    for block in layout.blocks:
        shape = f"{block.rows} x {block.width} from {layout.start(block.name)}"
        yield f"\n{block.name}, {shape}: {block.meaning}"
        yield f"  {'field':26}offset  size    unit"
        offset = 0
        for field in block.fields:
            yield f"  {field.name:26}{offset:6}{field.size:6}{field.unit:8g}  {field.meaning}"
            offset += field.size


def updated(page: str) -> str:
    text, listed = page.partition(MARK)[0] + MARK, {"spare"}
    for block in MENU.blocks:
        text += f"\n### `{block.name}`\n\n"
        for field in block.fields:
            if field.name not in listed:
                size = f" ({field.size})" if field.size > 1 else ""
                text += f"- `{field.name}`{size}: {field.meaning}\n"
                listed.add(field.name)
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", nargs="?", choices=OBSERVATIONS)
    if mode := parser.parse_args().mode:
        print(*listing(OBSERVATIONS[mode]), sep="\n")
    else:
        PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
