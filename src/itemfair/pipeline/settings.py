"""Reading and checking the workflow's config, and what each study says that it builds."""

import json
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError
from referencing import Registry, Resource

from itemfair import registry
from itemfair.datasets.dataset import find_dataset
from itemfair.errors import ItemfairError
from itemfair.pipeline.code import ROOT
from itemfair.pipeline.migrations import migrate
from itemfair.registry import find

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # every start reads some thirty files
_HOW_NOT_WHAT = ("results", "data_dir", "datasets", "audit", "check", "accept")


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), _LOADER)


def read_config(path: Path) -> dict[str, Any]:
    try:
        config = read_yaml(path) or {}
    except (OSError, yaml.YAMLError) as error:
        reason = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise ItemfairError(
            f"The config file {path} cannot be read: {reason}. Check its path and its YAML."
        ) from None
    if not isinstance(config, dict):
        raise ItemfairError(f"The config file {path} must hold lines such as `seed: 1`.")
    return config


def studies() -> dict[str, dict[str, Any]]:
    """Return each study's outputs.yaml, in the article's order."""
    names = read_yaml(ROOT / "workflow/studies.yaml")
    return {name: read_yaml(ROOT / "workflow" / name / "outputs.yaml") for name in names}


def planned(config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Return the studies as a config has them: what each builds, and whether it is `optional`."""
    synthetic, usual, found = config["synthetic"] is not None, _usual(config), studies()
    for study in found.values():
        changed = any(config[key] != usual[key] for key in study.get("unless_changed", ()))
        study["optional"] = study.get("optional", False) and not changed
        for kind in "tables", "figures":
            study[kind] = {
                name: entry or {}
                for name, entry in study.get(kind, {}).items()
                if not (synthetic and entry and entry.get("real_data_only"))
            }
    return found


def replicated(ratings: bool) -> dict[str, Any]:
    """Return the tables and figures of a replication on a user's file, by their names there."""
    listed = studies()["other_data"]

    def local(name: str) -> str:
        return name.removeprefix("other_data/")

    figures = {local(name): each for name, each in listed["figures"].items() if "paper" in each}
    figures |= listed["with_ratings"] if ratings else {}
    for name, entry in figures.items():
        figures[name] = entry | {"tables": list(map(local, entry.get("tables", [name])))}
    drawn = (table for entry in figures.values() for table in entry["tables"])
    return {"tables": [*dict.fromkeys([*map(local, listed["tables"]), *drawn])], "figures": figures}


def replicated_files(ratings: bool) -> list[str]:
    listed = replicated(ratings)
    images = (f"{name}.{kind}" for name in listed["figures"] for kind in ("png", "pdf"))
    return ["report.html", *(f"{name}.csv" for name in listed["tables"]), *images]


def schema() -> dict[str, Any]:
    """Join the shared schema and the studies'. Wherever keys are listed, no other passes."""

    def join(into: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
        for key, value in more.items():
            into[key] = join(into.get(key, {}), value) if isinstance(value, dict) else value
        return (
            {"type": "object", "additionalProperties": False} | into
            if "properties" in into
            else into
        )

    return reduce(join, map(read_yaml, sorted(ROOT.glob("workflow/**/config.schema.yaml"))), {})


def resolved(given: dict[str, Any]) -> dict[str, Any]:
    """Lay some settings over the defaults, and check them."""
    plain = json.loads(json.dumps(given, default=str))  # as scripts get them
    migrate(config := _overlaid(defaults(), plain))
    validate(config)
    return config


def validate(config: dict[str, Any]) -> None:
    """Raise for an unknown key or a bad value.

    YAML reads 1e-5 as text, and so does --config every nested number. These are converted in place.
    """
    rules = schema()
    anchors = Registry().with_resource("", Resource.from_contents(rules)).crawl()
    validator = Draft202012Validator(rules, registry=anchors)  # else each $ref is a new search
    for error in list(validator.iter_errors(config)):
        if error.validator == "type" and isinstance(error.instance, str):
            *parents, key = error.absolute_path
            with suppress(ValueError):  # still text, and reported below
                reduce(getitem, parents, config)[key] = json.loads(error.instance.lower())
    if problems := [_describe(error) for error in validator.iter_errors(config)]:
        raise ItemfairError(f"The config is not valid: {' '.join(problems)} See config/README.md.")
    if Path(config["results"]).resolve() in (Path.cwd(), Path("figures").resolve()):
        raise ItemfairError("`results` must be a folder of its own, such as results/mine.")
    usual = _usual(config)
    for section in "comparison", "audit":
        if config[section] != usual[section]:  # the methods are slow to import
            _check_methods(config, section)
    public = *config["comparison"]["datasets"], *config["other_data"]["datasets"]
    for dataset in *public, *(config["synthetic"] or ()):
        find_dataset(dataset)


def defaults() -> dict[str, Any]:
    return read_yaml(ROOT / "config/config.yaml")


def scientific(config: dict[str, Any]) -> dict[str, Any]:
    """Return the settings that can change a figure."""
    return {key: value for key, value in config.items() if key not in _HOW_NOT_WHAT}


def is_default(config: dict[str, Any]) -> bool:
    return scientific(config) == scientific(defaults())


def _usual(config: dict[str, Any]) -> dict[str, Any]:
    """Return the settings that come with the workflow, for this config's kind of data."""
    demo = {} if config["synthetic"] is None else read_yaml(ROOT / "config/demo.yaml")
    return _overlaid(defaults(), demo)


def _overlaid(under: Any, over: Any) -> Any:
    """Merge as Snakemake merges config files. It does not do so for a module."""
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: _overlaid(under.get(key), value) for key, value in over.items()}


def _check_methods(config: dict[str, Any], section: str) -> None:
    named = *config["comparison"]["methods"], *config[section].get("methods", ())
    methods = [*registry.built_in().values(), *map(find, named)]
    swept = sorted({name for method in methods for name in method.grid})
    for key in "grid", "fixed":
        if unknown := [name for name in config[section].get(key, ()) if name not in swept]:
            raise ItemfairError(
                f"Unknown key {unknown[0]!r} in {section}.{key}; the methods sweep "
                f"{', '.join(swept)}."
            )


def _describe(error: ValidationError) -> str:
    where = ".".join(map(str, error.absolute_path)) or "the top level"
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        unknown = ", ".join(repr(key) for key in error.instance if key not in known)
        return f"Unknown key {unknown} in {where}; the keys there are {', '.join(known)}."
    if error.validator == "contains":
        return f"{where} must include {error.validator_value['const']}."
    return f"In {where}, {error.message}."
