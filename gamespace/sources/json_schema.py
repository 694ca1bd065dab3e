"""The JSON Schema of a map file, made from the tables that validate one."""

from collections.abc import Mapping
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core.core_schema import NullableSchema

from gamespace.mapfile.fields import Table
from gamespace.mapfile.read import Checks
from gamespace.mapfile.schema import MapFile, NodeEntry
from gamespace.mapfile.source_table import SourceTable
from gamespace.sources import registry


class _ForToml(GenerateJsonSchema):
    """TOML has no null: a key that has no value is left out."""

    def nullable_schema(self, schema: NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if value is not None}


def map_file_schema(checks: Checks) -> Mapping[str, Any]:
    """The schema for every kind of source, and for the settings of these checks.

    >>> map_file_schema({})["$defs"]["Surface"]["properties"]["speed"]["maximum"]
    1000
    """
    tables: list[type[Table]] = [MapFile, NodeEntry, SourceTable, *registry.KINDS, *checks.values()]
    found, whole = models_json_schema(
        [(table, "validation") for table in tables], schema_generator=_ForToml
    )
    references = {table: reference for (table, _), reference in found.items()}
    definitions = whole["$defs"]
    root = definitions.pop(MapFile.__name__)
    del definitions[SourceTable.__name__]

    keys = root["properties"]
    del keys["source"]["$ref"]
    keys["source"]["oneOf"] = [references[kind] for kind in registry.KINDS]
    keys["checks"]["properties"] = {name: references[table] for name, table in checks.items()}
    # An entry may change or remove a node that the source or a CSV file brings.
    del definitions[NodeEntry.__name__]["required"]
    keys["nodes"]["additionalProperties"] = {"anyOf": [references[NodeEntry], {"const": False}]}
    return {"$schema": _ForToml.schema_dialect, **root, "$defs": definitions}
