"""Dataclass fields that say what they take, so that checks and command-line flags follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Self, TypeVar, get_args

import msgspec
import numpy as np
from msgspec import Meta

T = TypeVar("T")

Whole = Annotated[int, Meta(ge=0, description="a whole number, 0 or more")]
Count = Annotated[int, Meta(ge=1, description="a whole number, 1 or more")]
Several = Annotated[int, Meta(ge=2, description="a whole number, 2 or more")]
Positive = Annotated[float, Meta(gt=0, description="a number above 0")]
Weight = Annotated[float, Meta(ge=0, description="0 or more")]
Share = Annotated[float, Meta(ge=0, le=1, description="from 0 to 1")]
# A count that may be written as 1e6, or as infinity.
Amount = Annotated[int, Meta(gt=0, description="a number above 0")] | Positive


def setting(default: T, meaning: str, flag: str | None = None) -> T:
    """A field whose flag has `meaning` as its help, and the field's name unless one is given."""
    return field(default=default, metadata={"meaning": meaning, "flag": flag})


def type_parts(annotation: Any) -> list[Any]:
    """An annotation and all that it is made of, outermost first."""
    parts = [annotation]
    for part in parts:
        parts += get_args(part)
    return parts


@dataclass(frozen=True, kw_only=True)
class CheckedConfig:
    """Checks each field whose type holds a `Meta`, whose description says what is wanted."""

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """From those of the values that are its own."""
        return cls(**{each.name: values[each.name] for each in fields(cls) if each.name in values})

    def __post_init__(self) -> None:
        for each in fields(self):
            limits = [part for part in type_parts(each.type) if isinstance(part, Meta)]
            value = getattr(self, each.name)
            try:
                if limits:
                    plain = value.item() if isinstance(value, np.generic) else value
                    msgspec.convert(plain, each.type)
            except msgspec.ValidationError:
                message = f"{each.name} must be {limits[0].description}, not {value!r}"
                raise ValueError(message) from None
