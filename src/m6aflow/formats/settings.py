"""YAML files that users write."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import yaml

from m6aflow.errors import InputError, suggestion
from m6aflow.formats.text import read_document


class _Loader(yaml.BaseLoader):
    """Keeps every value as the text that was typed, and refuses a key that would silently replace another."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    """Mappings, lists and text; the caller converts numbers and flags."""
    try:
        return yaml.load(read_document(path).expandtabs(2).replace("\xa0", " "), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: not valid YAML") from error


def checked_keys(where: object, mapping: Any, known: Collection[str], required: Collection[str] = ()) -> dict[str, Any]:
    """The mapping with its keys in lower case. A key that is unknown or missing is named."""
    if not isinstance(mapping, dict):
        raise InputError(f"{where}: expected 'key: value' lines, with keys among {', '.join(known)}")
    settings = {key.lower().replace("-", "_"): value for key, value in mapping.items()}
    for key in settings:
        if key not in known:
            raise InputError(f"{where}: unknown key '{key}'{suggestion(key, known)}; the keys are {', '.join(known)}")
    for key in required:
        if key not in settings:
            raise InputError(f"{where}: the key '{key}' is missing")
    return settings
