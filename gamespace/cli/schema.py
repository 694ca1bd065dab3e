"""`gamespace schema`: prints the JSON Schema of a map file."""

from gamespace.console.errors import guarded
from gamespace.console.options import PluginOption, import_plugins
from gamespace.console.screen import print_data

SCHEMA_FILE = "gamespace.schema.json"


def schema(plugins: PluginOption = None) -> None:
    """Print the JSON Schema of gamespace.toml, with which text editors explain its keys."""
    with guarded():
        import_plugins(plugins)
        print_data(schema_text())


def schema_text() -> str:
    import json

    from gamespace.checks.framework.registry import all_settings
    from gamespace.sources.json_schema import map_file_schema

    return json.dumps(map_file_schema(all_settings()), indent=1) + "\n"
