"""The demo, from end to end."""

import re
import shutil
import sys
from contextlib import contextmanager

import pytest
from helpers import ROOT, contents, itemfair, python, refused, succeeded
from warm import NEW, TWIN

from itemfair.tables import read_table


@pytest.fixture(scope="module")
def demo(checkout):
    succeeded(checkout.reproduce("--demo", "all", "other_data", "benchmark"))
    return checkout / "results/demo"


@pytest.fixture(scope="module")
def whole_plan(checkout):
    """A dry run of the demo where nothing is built yet."""
    return succeeded(checkout.reproduce("--demo", "--dry-run", "--config", "results=results/new"))


def jobs_in(plan):
    """Return {rule: number of jobs}."""
    counts = {rule: int(n) for rule, n in re.findall(r"^(\w+) +(\d+)$", plan, re.MULTILINE)}
    return {
        rule: n for rule, n in counts.items() if rule not in ("total", "paper", "all", "default")
    }


def would_run(checkout, *arguments):
    return jobs_in(succeeded(checkout.reproduce("--demo", "--dry-run", *arguments)))


@contextmanager
def edited(path):
    original = path.read_bytes()
    path.write_bytes(original + b"# an edit\n")
    yield
    path.write_bytes(original)


def test_builds_every_figure_and_table_marked_as_synthetic(demo):
    built = set(contents(demo / "figures"))
    left_out = {path.stem for path in set(contents(ROOT / "figures")) - built}
    assert left_out == {"published_curves", "published_points", "untrained", "pca", "klmat"}
    assert built <= set(contents(ROOT / "figures"))
    assert "**Synthetic data.**" in (demo / "figures/README.md").read_text("utf-8")
    assert len([p for p in built if p.match("fig*.png")]) == 18 + 6  # six on other data
    for path in built:
        if path.suffix == ".csv" and path.stem != "claims":
            table = read_table(demo / "figures" / path)
            assert (table.pop("data") == "synthetic").all()
            assert list(table) == list(read_table(ROOT / "figures" / path))


def test_leaves_the_committed_figures_alone(checkout, demo):
    assert contents(checkout / "figures") == contents(ROOT / "figures")
    assert not (checkout / "docs").exists()


def test_the_report_is_marked_self_contained_and_gives_no_verdict(demo):
    page = (demo / "report.html").read_text("utf-8")
    assert "<strong>Synthetic data.</strong>" in page
    assert "<td>No verdict</td>" in page
    assert not re.search("<strong>(Yes|No|Partly)</strong>|Abstract</h2>", page)
    assert read_table(demo / "figures/claims.csv").verdict.isna().all()
    assert 'src="http' not in page
    assert str(demo.parents[1]) not in page and sys.prefix not in page
    links = re.findall(r'(?:src|href)="(?!https://)([^"]*)"', page)
    assert all(link.startswith(("data:", "#")) for link in links)
    anchors = {link[1:] for link in links if link.startswith("#")}
    assert anchors <= set(re.findall(r'id="([^"]*)"', page))


def test_a_second_run_does_nothing(checkout, demo):
    assert "Nothing to be done" in succeeded(checkout.reproduce("--demo"))


def test_a_setting_reruns_what_depends_on_it(checkout, demo):
    plan = would_run(checkout, "paper", "--config", "pca={bernoulli: {draws: 41}}")
    assert plan == {"bernoulli": 1, "plot": 1, "gallery": 1}
    plan = would_run(checkout, "paper", "--config", "pca={gamma: -0.5}")
    assert plan == {
        "fit": 2,
        "evaluate": 1,
        "missing_data": 6,
        "missing_data_tables": 1,
        "plot": 6,
        "gallery": 1,
    }


def test_a_module_reruns_what_depends_on_it(checkout, demo):
    with edited(checkout / "src/itemfair/studies/klmat/plots.py"):
        assert would_run(checkout, "paper") == {"plot": 4, "gallery": 1}
    with edited(checkout / "src/itemfair/metrics/auc.py"):
        assert set(would_run(checkout, "paper")) == {
            "evaluate",
            "missing_data",
            "missing_data_tables",
            "plot",
            "gallery",
        }
    with edited(checkout / "src/itemfair/methods/ease.py"):
        # One for each data set, and no other method's.
        assert would_run(checkout, "comparison")["tune"] == 2


def test_one_figure_takes_only_its_own_experiment(checkout, tmp_path):
    names = "pca/fig6_singular_value", "klmat/fig1_mae_small"
    figures = (f"results/figures/{name}.png" for name in names)
    plan = succeeded(checkout.reproduce(*figures, "--dry-run", "--directory", tmp_path))
    klmat = "fetch", "read", "cosine_mf", "controlled", "as_published", "klmat_table"
    assert jobs_in(plan) == dict.fromkeys(["bernoulli", *klmat, "looks"], 1) | {"plot": 2}


def test_every_command_can_be_spelt_in_any_locale(checkout, tmp_path):
    (tmp_path / "orders.csv").touch()
    (tmp_path / "mine.yaml").write_text(
        "pca: {artists: {named: [Björk, 坂本]}}\ndatasets: {shop: {path: orders.csv, value: 数量}}",
        "utf-8",
    )
    flags = "--dry-run", "--printshellcmds", "--configfile", tmp_path / "mine.yaml", "-d", tmp_path
    plan = succeeded(checkout.reproduce("all", "replicate", "other_data", "benchmark", *flags))
    commands = "\n".join(re.findall("CODE=.*", plan))
    assert commands.isascii()
    assert all(ascii(letter)[1:-1] in commands for letter in "α坂数")


def test_results_without_their_history_are_rebuilt(checkout, demo, whole_plan, tmp_path):
    shutil.copytree(demo, tmp_path / "results/demo")
    assert would_run(checkout, "--directory", tmp_path) == jobs_in(whole_plan)


def test_the_catalogs_snakefile_plans_the_same_run(checkout, whole_plan, tmp_path):
    flags = (
        "--snakefile",
        checkout / "workflow/Snakefile",
        "--configfile",
        checkout / "config/demo.yaml",
    )
    run = python(
        "-m", "snakemake", "--cores", "all", "--dry-run", *flags, cwd=tmp_path, env=checkout.env
    )
    assert jobs_in(succeeded(run)) == jobs_in(whole_plan)


def test_a_dry_run_leaves_no_file_and_has_the_rules_that_the_docs_draw(checkout, tmp_path):
    plan = succeeded(checkout.reproduce("paper", "--dry-run", "--directory", tmp_path))
    assert [path.name for path in tmp_path.iterdir()] == [".snakemake"]
    drawn = re.findall(r">(\w+)</text>", (ROOT / "docs/rules.svg").read_text("utf-8"))
    assert set(drawn) == {"paper", *jobs_in(plan)}, "run scripts/draw-rules"


@pytest.mark.parametrize(
    ("setting", "phrase"), [("sede=1", "Unknown key 'sede'"), ("check=True", "need the real data")]
)
def test_a_bad_config_is_an_error(checkout, setting, phrase):
    refused(checkout.reproduce("--demo", "--dry-run", "--config", setting), phrase)


@pytest.mark.parametrize(
    "file", sorted(ROOT.glob("tests/saved/*/config.yaml")), ids=lambda f: f.parent.name
)
def test_an_earlier_releases_config_plans_a_whole_run(checkout, file):
    succeeded(checkout.reproduce("--dry-run", "--quiet", "all", "--configfile", file))


def test_without_the_als_extra_only_its_jobs_are_left_out(checkout, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['implicit'] = None")
    hidden = {"PYTHONPATH": f"{tmp_path}:{checkout / 'src'}"}
    plans = (
        succeeded(itemfair("reproduce", "all", "comparison", "-n", cwd=tmp_path, **options))
        for options in ({"env": checkout.env}, {"env": hidden, "via": NEW})
    )
    assert [("method=als" in plan, "pca2025_weighted_mf" in plan) for plan in plans] == [
        (1, 1),
        (0, 0),
    ]


def test_a_profile_is_never_passed_over(checkout, tmp_path):
    refused(checkout.reproduce("--demo", "--workflow-profile", "slrum"), "no workflow profile")
    (tmp_path / "slurm").mkdir()
    run = itemfair("reproduce", "--demo", "-n", "--workflow-profile", "slurm", cwd=tmp_path)
    assert "profiles/slurm" in succeeded(run)


def test_another_core_count_and_order_give_the_same_bytes(checkout, demo):
    names = "pca/fig7_missing_data_by_rank.csv", "klmat/fig1_mae_small.png"
    targets = [f"results/again/figures/{name}" for name in names]
    flags = "--cores", 1, "--config", "results=results/again"
    succeeded(checkout.reproduce("--demo", *targets, *flags, via=TWIN))
    again = contents(checkout / "results/again/figures")
    assert len(again) == 5  # Figures 5 and 7's tables, and one figure with its table
    assert again.items() <= contents(demo / "figures").items()


def test_the_sdp_switch_draws_the_same_curves(checkout, demo):
    names = "pca/fig3_auc.csv", "pca/fig5_missing_data.csv"
    settings = "pca={solver: sdp, robustness: {alphas: [0, 0.4], shuffles: 1}}", "sdp={ranks: [5]}"
    targets = [f"results/sdp/figures/{name}" for name in names]
    succeeded(checkout.reproduce("--demo", *targets, "--config", "results=results/sdp", *settings))
    assert len(list((checkout / "results/sdp/pca/sdp").rglob("*.npz"))) == 2 * 2 * 2
    sdp, eigh = (
        read_table(folder / "figures" / names[0]) for folder in (checkout / "results/sdp", demo)
    )
    both = sdp[sdp.method == "item_weighted"].merge(eigh, on=["dataset", "method", "rank"])
    assert both["rank"].tolist() == [5, 10, 5, 10]
    assert both.auc_x.tolist() == pytest.approx(both.auc_y.tolist(), abs=1e-3)
    thinned = read_table(checkout / targets[1]).merge(
        read_table(demo / "figures" / names[1]), on=["dataset", "method", "alpha"]
    )
    assert thinned.auc_x.between(thinned.auc_min_y - 1e-3, thinned.auc_max_y + 1e-3).all()


def test_lint_finds_only_what_the_docs_explain(checkout):
    findings = re.findall(r"^ +\* (.*):$", checkout.reproduce("--lint").stdout, re.MULTILINE)
    assert set(findings) == {"Specify a conda environment or container for each rule."}


def test_snakemakes_own_report_works(checkout, demo):
    succeeded(checkout.reproduce("--demo", "--report", "snakemake.html"))
    assert "fig3_auc.png" in (checkout / "snakemake.html").read_text("utf-8")


def test_the_comparison_is_built_and_reported_only_for_a_config_that_changes_it(checkout, demo):
    """This changes the demo's results, so it stands last."""
    pages = [(demo / "report.html").read_text("utf-8")]
    # Fewer methods need no new fit, and the other studies' results are there already.
    own = "comparison={methods: [most_popular, vanilla, ease, item_weighted]}"
    succeeded(checkout.reproduce("--demo", "--config", own))
    pages.append((demo / "report.html").read_text("utf-8"))
    assert ["<td>EASE</td>" in page for page in pages] == [False, True]
    assert "<td>Random</td>" not in pages[1]
