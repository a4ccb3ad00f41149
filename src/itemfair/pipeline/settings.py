"""Checking the workflow's config, and telling whether it is the papers'."""

import hashlib
import json
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from itemfair.errors import ItemfairError

_WHERE_NOT_WHAT = ("results", "data_dir", "datasets")


def read_yaml(path: Path) -> Any:
    return yaml.safe_load(path.read_bytes())


def validate(config: dict[str, Any], schema: Path) -> None:
    """Raise for an unknown key or a bad value.

    YAML reads 1e-5 as text, and so does --config every nested number. These are converted in place.
    """
    validator = Draft202012Validator(read_yaml(schema))
    for error in list(validator.iter_errors(config)):
        if error.validator == "type" and isinstance(error.instance, str):
            *parents, key = error.absolute_path
            with suppress(ValueError):  # still text, and reported below
                reduce(getitem, parents, config)[key] = json.loads(error.instance)
    if problems := [_describe(error) for error in validator.iter_errors(config)]:
        raise ItemfairError(f"The config is not valid: {' '.join(problems)} See config/README.md.")
    if Path(config["results"]).resolve() in (Path.cwd(), Path("figures").resolve()):
        raise ItemfairError("`results` must be a folder of its own, such as results/mine.")


def digest(config: dict[str, Any]) -> str:
    """Hash the settings that can change a figure."""
    settings = {key: value for key, value in config.items() if key not in _WHERE_NOT_WHAT}
    canonical = json.loads(json.dumps(settings), parse_int=float)
    return hashlib.sha256(json.dumps(canonical, sort_keys=True).encode()).hexdigest()


def _describe(error: ValidationError) -> str:
    where = ".".join(map(str, error.absolute_path)) or "the top level"
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        unknown = ", ".join(repr(key) for key in error.instance if key not in known)
        return f"Unknown key {unknown} in {where}; the keys there are {', '.join(known)}."
    if error.validator == "contains":
        return f"{where} must include {error.validator_value['const']}."
    return f"In {where}, {error.message}."
