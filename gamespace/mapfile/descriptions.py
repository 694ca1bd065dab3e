"""Puts the docstring under each field of a table into that table's JSON Schema.

pydantic's `use_attribute_docstrings` does the same, but parses the source of every table each time
the program starts. Here that waits until a schema is asked for.
"""

import ast
import inspect
import textwrap
from itertools import pairwise
from typing import Any

from pydantic import BaseModel


def describe_fields(schema: dict[str, Any], table: type[BaseModel]) -> None:
    """Adds a description to each property that has a docstring. For `json_schema_extra`."""
    docstrings: dict[str, str] = {}
    for owner in reversed(table.__mro__):
        if issubclass(owner, BaseModel) and owner is not BaseModel:
            docstrings |= _field_docstrings(owner)
    for name, field in table.model_fields.items():
        if name in docstrings:
            schema["properties"][field.alias or name]["description"] = docstrings[name]


def _field_docstrings(table: type[BaseModel]) -> dict[str, str]:
    try:
        (definition,) = ast.parse(textwrap.dedent(inspect.getsource(table))).body
    except (OSError, TypeError):  # a class that was made while the program ran has no source
        return {}
    found = {}
    for statements in pairwise(getattr(definition, "body", ())):
        match statements:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found
