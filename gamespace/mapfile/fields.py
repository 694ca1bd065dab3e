"""The kinds of value that a map file holds."""

import json
import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from gamespace.mapfile.descriptions import describe_fields

LARGEST = 1e12  # of any number, so that its square is still far from overflowing


class Table(BaseModel):
    """A table of the map file. Unknown keys are errors, and nothing is converted silently."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        strict=True,
        allow_inf_nan=False,
        json_schema_extra=describe_fields,
    )


def _one_or_many(value: Any) -> Any:
    """Lets one name stand for a list of one."""
    if isinstance(value, str) and "," in value:
        names = json.dumps([name.strip() for name in value.split(",")], ensure_ascii=False)
        raise ValueError(f"must be a list, such as {names}")
    return [value] if isinstance(value, str) else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    if re.search(r"[\x00-\x1f\x7f-\x9f]", text.strip()):
        raise ValueError("holds a line break or control character; in a path, write / for \\")
    return text.strip()


def _exact(text: str) -> str:
    """A name that is a table's key, which cannot be stripped without clashing with another."""
    if _not_blank(text) != text:
        raise ValueError("starts or ends with a space")
    return text


def _point(numbers: list[float]) -> list[float]:
    if len(numbers) not in (2, 3):
        raise ValueError("must be a point such as [120, 45]")
    return numbers


def _range(numbers: list[float]) -> list[float]:
    if len(numbers) != 2 or numbers[0] > numbers[1]:
        raise ValueError("must be the least and the most, such as [10, 15]")
    return numbers


def _share(number: float) -> float:
    if number > 1:
        raise ValueError("must be at most 1; write 5% as 0.05")
    return number


def _colour(text: str) -> str:
    """A colour as #rrggbb in small letters.

    >>> _colour("F80")
    '#ff8800'
    """
    digits = text.strip().removeprefix("#").lower()
    if not re.fullmatch(r"[0-9a-f]{3}|[0-9a-f]{6}(ff)?", digits):
        raise ValueError('is not a colour such as "#ff8000"')
    return "#" + ("".join(2 * digit for digit in digits) if len(digits) == 3 else digits[:6])


Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Positive = Annotated[float, Field(gt=0, le=LARGEST)]
NotNegative = Annotated[float, Field(ge=0, le=LARGEST)]
Share = Annotated[float, Field(ge=0, json_schema_extra={"maximum": 1}), AfterValidator(_share)]
Name = Annotated[str, AfterValidator(_not_blank)]
Key = Annotated[str, AfterValidator(_exact)]
Names = Annotated[
    list[Name],
    BeforeValidator(_one_or_many),
    WithJsonSchema({"type": ["array", "string"], "items": {"type": "string"}}),
]
Point = Annotated[
    list[Number], Field(json_schema_extra={"minItems": 2, "maxItems": 3}), AfterValidator(_point)
]
Range = Annotated[
    list[Number], Field(json_schema_extra={"minItems": 2, "maxItems": 2}), AfterValidator(_range)
]
Colour = Annotated[str, AfterValidator(_colour)]
