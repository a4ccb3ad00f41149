"""What a config resolves to, and which studies it has the default run build."""

import re

import pytest
import yaml
from helpers import ROOT

from itemfair import ItemfairError, cli
from itemfair.audit.settings import audit_settings
from itemfair.pipeline import settings

SAVED = ROOT / "tests/saved"
DEMO = settings.read_yaml(ROOT / "config/demo.yaml")


def leaves(config, path=()):
    if not isinstance(config, dict):
        return {path: config}
    return {k: v for key, value in config.items() for k, v in leaves(value, (*path, key)).items()}


def saved(name):
    return settings.resolved(settings.read_config(SAVED / name))


def moved(key):
    """Return where a key of an earlier release stands today."""
    ways = {"strengths": "kl", "exponents": "discount", "alphas": "fairrec", "places": "filler"}
    return (*key[:-1], "values", ways[key[-1]]) if "frontier" in key and key[-1] in ways else key


@pytest.mark.parametrize("name", sorted(str(f.relative_to(SAVED)) for f in SAVED.glob("*/*.yaml")))
def test_an_earlier_releases_config_keeps_each_value_that_it_set(name):
    given, found = leaves(settings.read_yaml(SAVED / name)), leaves(saved(name))
    assert given
    assert {key: found.get(moved(key), "lost") for key in given} == given


def test_what_the_first_release_had_no_key_for_resolves_to_what_it_did():
    config = saved("format1/config.yaml")
    assert config["pca"]["preprocess"]["movielens"]["ties"] == "classic"
    assert (config["check"], config["accept"]) == (False, False)
    assert saved("format1/sdp.yaml")["sdp"] == {
        "solver": "scs",
        "trace": "equal",
        "slack": None,
        "ranks": [20, 106, 250],
        "options": {},
    }


def test_the_first_releases_comparison_still_governs_its_audits():
    audit = audit_settings(saved("format1/config.yaml"))
    assert audit["methods"] == [
        *("most_popular", "random", "ease", "vanilla", "column_normalized", "item_weighted"),
        *("vanilla_mf", "klmat", "exposure_kl"),
    ]
    assert audit["grid"]["ridge"] == [10, 50, 500, 2000]
    assert audit["grid"]["gamma"] == [-0.5, -1.0, -1.5]
    demo = audit_settings(saved("format1/demo.yaml"))
    assert (demo["grid"]["rank"], demo["training"]["epochs"]) == ([2, 4, 8, 16], 15)


@pytest.mark.parametrize("file", sorted(SAVED.glob("*/config.yaml")), ids=lambda f: f.parent.name)
def test_a_section_for_audits_wins_over_the_comparison_of_its_release(file):
    """A release's own defaults are no changes to its comparison, though today's may differ."""
    given = settings.read_yaml(file)
    found = leaves(audit_settings(settings.resolved(given)))
    stated = leaves(given.get("audit") or {"methods": given["comparison"]["methods"]})
    assert {key: found[key] for key in stated} == stated


def test_settings_are_laid_over_the_defaults_and_the_callers_are_left_alone():
    given = {"pca": {"robustness": {"rank": "20"}}, "klmat": {"published": {"step": "1e-5"}}}
    found, usual = leaves(settings.resolved(given)), leaves(settings.defaults())
    changed = {("pca", "robustness", "rank"): 20, ("klmat", "published", "step"): 1e-5}
    assert found == usual | changed
    assert given["pca"] == {"robustness": {"rank": "20"}}


@pytest.mark.parametrize(
    ("setting", "phrase"),
    [
        ("sede: 1", "Unknown key 'sede'"),
        ("pca: {robustness: {rnak: 3}}", "'rnak' in pca.robustness"),
        ("sdp: {ranks: [20000]}", "maximum of 10000"),
        ("results: .", "folder of its own"),
        ("comparison: {grid: {rnak: [3]}}", "'rnak' in comparison.grid"),
        ("comparison: {methods: [most_popular, vanilla, eas]}", "no method 'eas'"),
    ],
)
def test_a_bad_setting_is_named(setting, phrase):
    with pytest.raises(ItemfairError, match=phrase):
        settings.resolved(yaml.safe_load(setting))


@pytest.mark.parametrize("content", [None, "seed: [1", "just words"])
def test_a_bad_config_file_is_one_line(tmp_path, capsys, content):
    if content:
        (tmp_path / "mine.yaml").write_text(content)
    assert cli.main(["reproduce", "--demo", "--configfile", str(tmp_path / "mine.yaml")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"error: The config file {tmp_path / 'mine.yaml'}")


@pytest.mark.parametrize("base", [{}, DEMO], ids=["papers", "demo"])
@pytest.mark.parametrize(
    ("change", "built"),
    [
        ({}, False),
        ({"results": "results/mine", "check": True}, False),
        ({"sdp": {"solver": "clarabel"}}, False),
        ({"seed": 1}, True),
        ({"comparison": {"datasets": ["movielens_small"]}}, True),
        ({"benchmark": {"validation_share": 0.25}}, False),
    ],
)
def test_the_default_run_takes_in_the_comparison_if_a_config_changes_it(base, change, built):
    studies = settings.planned(settings.resolved(base | change))
    assert studies["comparison"]["optional"] != built
    assert studies["benchmark"]["optional"]
    assert not studies["pca"]["optional"]


def test_the_slurm_profile_sizes_only_rules_that_exist():
    """Snakemake passes over an unknown name, so a renamed rule would lose its memory."""
    source = "\n".join(file.read_text("utf-8") for file in ROOT.glob("workflow/**/*.smk"))
    rules = set(re.findall(r"^(?:rule|use rule \w+ as) (\w+)", source, re.MULTILINE))
    sized = settings.read_yaml(ROOT / "profiles/slurm/config.yaml")["set-resources"]
    assert set(sized) - rules == set()
