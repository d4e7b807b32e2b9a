"""What every answer is: a few sentences and some tables, as text, JSON, CSV or a picture."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from llgym.analysis.answers.estimates import Estimate, cell_text, is_noise
from llgym.analysis.files import write_csv, write_json, write_picture
from llgym.analysis.recipes import Recipe
from llgym.text.columns import aligned
from llgym.text.words import ENGLISH, Words
from llgym.utils.version import __version__

if TYPE_CHECKING:
    from PIL import Image

# It rises when a field goes or changes its meaning.
FORMAT_VERSION = 1
Row = dict[str, Any]  # texts, numbers and estimates, by the keys of their columns


@dataclass(frozen=True, repr=False)
class Result:
    """`agent` names the pilot whose games the figures come from."""

    kind: ClassVar[str]
    agent: str
    seed: int
    recipe: Recipe = field(kw_only=True, compare=False)

    @property
    def practice(self) -> int:
        """The games for which the pilot first practised each deck."""
        return self.recipe["practice"]

    def _findings(self, words: Words) -> list[str]:
        raise NotImplementedError

    def _tables(self, words: Words) -> dict[str, list[Row]]:
        raise NotImplementedError

    def _figures(self) -> dict[str, Any]:
        """What the JSON holds beside the tables."""
        return {}

    def title(self, table: str, words: Words = ENGLISH) -> str:
        return words.say("table", table)

    def _unmet(self, games: int, words: Words) -> list[str]:
        """A sentence, if so few games do not go round the field. They meet a list in each seat."""
        met, count = (games + 1) // 2, len(self.recipe["arguments"]["field"])
        return [words.say("analysis", "unmet", met=met, count=count)] if met < count else []

    def summary(self, words: Words = ENGLISH) -> list[str]:
        pilot = words.say("analysis", "pilot", agent=self.agent, seed=self.seed)
        practice = [words.say("analysis", "practised", games=self.practice)] * bool(self.practice)
        return [*self._findings(words), *practice, pilot]

    def tables(self, words: Words = ENGLISH) -> dict[str, list[Row]]:
        return {name: rows for name, rows in self._tables(words).items() if rows}

    def to_dict(self, words: Words = ENGLISH) -> dict[str, Any]:
        """Everything, as plain JSON."""
        tables = {
            name: {
                "title": self.title(name, words),
                "columns": {key: words.say("column", key) for key in rows[0]},
                "rows": rows,
            }
            for name, rows in self.tables(words).items()
        }
        heading = {
            "format": f"llgym-{self.kind}",
            "version": FORMAT_VERSION,
            "llgym_version": __version__,
            "agent": self.agent,
            "seed": self.seed,
            "practice": self.practice,
        }
        body = {"summary": self.summary(words), "tables": tables, "recipe": self.recipe}
        return _plain(heading | self._figures() | body)

    def save_json(self, path: str | os.PathLike[str], words: Words = ENGLISH) -> None:
        write_json(path, self.to_dict(words))

    def save_csv(self, path: str | os.PathLike[str], words: Words = ENGLISH) -> None:
        """Write the rows of every table, each with its table's name."""
        tables = self.tables(words).items()
        start = {"version": FORMAT_VERSION, "agent": self.agent}
        rows = [start | {"table": name} | _flat(row) for name, rows in tables for row in rows]
        write_csv(path, rows or [start])

    def picture(self, words: Words = ENGLISH) -> "Image.Image":
        from llgym.render.lettering import drawable  # only pictures need Pillow

        return self._picture(drawable(words))

    def _picture(self, words: Words) -> "Image.Image":
        from llgym.analysis.answers.picture import interval_chart

        tables = [(self.title(name, words), rows) for name, rows in self.tables(words).items()]
        return interval_chart(self.summary(words), tables, words)

    def save_picture(self, path: str | os.PathLike[str], words: Words = ENGLISH) -> None:
        """In the image format that the path's ending names."""
        write_picture(path, self.picture(words))

    def __repr__(self) -> str:
        return self.text()

    def text(self, words: Words = ENGLISH) -> str:
        lines, tables = self.summary(words), self._printed_tables(words)
        for name, rows in tables.items():
            labels = [words.say("column", key) for key in rows[0]]
            cells = [list(map(cell_text, row.values())) for row in rows]
            texts = [isinstance(value, str) for value in rows[0].values()]
            lines += ["", self.title(name, words), *aligned([labels, *cells], texts)]
        values = (value for rows in tables.values() for row in rows for value in row.values())
        if any(map(is_noise, values)):
            lines += ["", words.say("analysis", "noise_legend")]
        return "\n".join(lines)

    def _printed_tables(self, words: Words) -> dict[str, list[Row]]:
        return self.tables(words)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.figures() if isinstance(value, Estimate) else value


def _flat(row: Row) -> Row:
    flat: Row = {}
    for key, value in row.items():
        if isinstance(value, Estimate):
            flat |= {key: value.value, f"{key}_low": value.low, f"{key}_high": value.high}
        else:
            flat[key] = value
    return flat
