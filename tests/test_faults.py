"""Crashes, full disks and rival runs, and what may change figures/.

The checkout here takes small synthetic archives for the real ones, so that it does publish.
"""

import os
import re
import resource
import shutil
import signal
import subprocess
from types import SimpleNamespace

import pytest
import yaml
from helpers import ROOT, command, contents, environment, itemfair, refused, succeeded, wait_until
from matplotlib.image import imread

from itemfair import ItemfairError
from itemfair.datasets.records import read_records
from itemfair.datasets.sources import SOURCES
from itemfair.datasets.synthetic import write_archive
from itemfair.pipeline import folder
from itemfair.pipeline.settings import digest, read_yaml
from itemfair.seeds import stream

TARGET = "klmat", "--data-dir", "data"
UNSHARE = "unshare", "--map-root-user", "--mount"


def can_mount():
    trial = [*UNSHARE, "mount", "-t", "tmpfs", "tmpfs", ROOT / "tests"]
    return shutil.which("unshare") and subprocess.run(trial, capture_output=True).returncode == 0


@pytest.fixture(scope="module")
def published(checkout):
    """Run the target once, and return what figures/ then holds."""
    sources = checkout / "src/itemfair/datasets/sources.py"
    for name, source in SOURCES.items():
        path = checkout / "data" / source.archive
        write_archive(name, path, stream(0, name), users=60, items=50, draws=1500)
        stand_in = read_records(name, [path], verify=False).fingerprint()
        sources.write_text(sources.read_text().replace(source.fingerprint, stand_in))
    config = read_yaml(checkout / "config/config.yaml")
    config["klmat"]["seeds"] = {"movielens_small": 1, "movielens": 1}
    config["klmat"]["published"] |= {"seeds": 2, "rounds": 5}
    (checkout / "config/config.yaml").write_text(yaml.safe_dump(config))
    (checkout / "config/papers.sha256").write_text(digest(config))
    succeeded(checkout.reproduce(*TARGET))
    return contents(checkout / "figures")


def test_a_completed_target_changes_its_own_figures_only(checkout, published):
    changed = {path for path, _ in published.items() - contents(ROOT / "figures").items()}
    assert changed == set(contents(checkout / "results/figures"))
    assert len(changed) == 12


def test_the_data_folder_is_remembered(checkout, published):
    assert "Nothing to be done" in succeeded(checkout.reproduce("klmat"))


def test_a_lost_figure_is_put_back(checkout, published):
    (checkout / "figures/klmat/fig1_mae_small.png").unlink()
    succeeded(checkout.reproduce(*TARGET))
    assert contents(checkout / "figures") == published


def test_a_write_that_fails_is_explained_and_damages_nothing(checkout, published):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    plot = checkout / "results/figures/klmat/fig1_mae_small.png"
    plot.unlink()
    refused(checkout.reproduce(*TARGET, preexec_fn=cap_files), "disk has room", "same command")
    assert not plot.exists()
    assert not list(checkout.path.rglob("*.partial"))
    assert contents(checkout / "figures") == published


def test_other_settings_change_no_figure(checkout, published):
    succeeded(checkout.reproduce(*TARGET, "--config", "klmat={published: {seeds: 3}}"))
    assert not contents(checkout / "results/figures").items() <= published.items()
    assert contents(checkout / "figures") == published


def test_missing_data_says_what_to_do(checkout, published, tmp_path):
    run = checkout.reproduce("klmat", "--data-dir", tmp_path)
    refused(run, "holds neither", "files.grouplens.org", "--data-dir", "--demo")
    assert contents(checkout / "figures") == published


def test_a_second_run_is_refused_and_a_killed_one_resumes(checkout, published):
    shutil.rmtree(checkout / "results")
    first = subprocess.Popen(
        command("reproduce", *TARGET),
        cwd=checkout.path,
        env=environment(**checkout.env),
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    wait_until(lambda: (checkout / "results/logs/controlled").exists() or first.poll() is not None)
    assert first.poll() is None
    os.killpg(first.pid, signal.SIGSTOP)
    try:
        refused(checkout.reproduce(*TARGET), "Another run is at work", f"process {first.pid}")
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.wait()
    succeeded(checkout.reproduce(*TARGET))
    assert contents(checkout / "results/figures").items() <= published.items()
    assert contents(checkout / "figures") == published


def test_an_unwritable_folder_is_named(checkout, tmp_path):
    (tmp_path / "file").touch()  # unlike permissions, this stops root too
    blocked = tmp_path / "file/folder"
    refused(
        itemfair("reproduce", "--demo", "--directory", blocked), "Cannot write in", str(blocked)
    )
    refused(checkout.reproduce("--demo", "--config", f"results={blocked}"), "Cannot write in")


def test_a_full_disk_is_refused_before_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    with pytest.raises(ItemfairError, match=r"is full.*Free some space"):
        folder.lock(tmp_path)


@pytest.mark.skipif(not can_mount(), reason="needs Linux's user namespaces, for a small disk")
def test_a_disk_that_fills_up_during_the_run(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    script = """
        mount -t tmpfs -o size=110m tmpfs "$PWD" && cd "$PWD" || exit
        "$@" >../full.log 2>&1 &
        until [[ -e results/demo/logs/table ]] || ! kill -0 $!; do sleep 0.05; done
        while kill -0 $!; do cat /dev/zero >>filler; sleep 0.05; done
        wait $! && exit 1
        rm filler
        "$@" >../again.log 2>&1 && cp -r results/demo/figures ..
    """
    figure = "pca/fig6_singular_value.png"
    run = command("reproduce", "--demo", f"results/demo/figures/{figure}")
    subprocess.run(
        [*UNSHARE, "bash", "-c", script, "-", *run], cwd=disk, env=environment(), check=True
    )
    full = (tmp_path / "full.log").read_text()
    assert "Traceback" not in full
    assert re.fullmatch("error: The disk of .* is full.*again.", full.splitlines()[-1])
    assert "Rule: bernoulli" not in (tmp_path / "again.log").read_text()
    assert imread(tmp_path / "figures" / figure).size


def test_copies_are_replaced_together_or_not_at_all(tmp_path):
    for name in "new1", "old1", "old2":
        (tmp_path / name).write_text(name)
    before = contents(tmp_path)
    with pytest.raises(FileNotFoundError):
        folder.copy_together({tmp_path / f"new{n}": tmp_path / f"old{n}" for n in (1, 2)})
    assert contents(tmp_path) == before
