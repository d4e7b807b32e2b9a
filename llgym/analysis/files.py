"""Results as CSV, JSON and image files."""

import csv
import io
import json
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from llgym.utils.saving import write_whole

if TYPE_CHECKING:
    from PIL import Image

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(path: str | os.PathLike[str], rows: Sequence[Mapping[str, Any]]) -> None:
    """A column for each key of any row."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows([_inert(row.get(key, "")) for key in columns] for row in rows)
    # Excel reads UTF-8 only after a byte order mark.
    write_whole(path, table.getvalue().encode("utf-8-sig"))


def write_json(path: str | os.PathLike[str], document: Mapping[str, Any]) -> None:
    write_whole(path, json.dumps(document, indent=2) + "\n")


def write_picture(path: str | os.PathLike[str], picture: "Image.Image") -> None:
    """In the format that the path's ending names."""
    image = io.BytesIO()
    image.name = os.fspath(path)  # from which Pillow takes the format
    picture.save(image)
    write_whole(path, image.getvalue())


def _inert(value: Any) -> Any:
    """A cell that a spreadsheet shows as text where it would have run it as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
