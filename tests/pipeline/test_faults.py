"""Crashes, full disks and rival runs, and what may change figures/.

The checkout here takes small synthetic archives for the real ones, so that it does publish.
"""

import errno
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
from warm import NEW

from itemfair import ItemfairError
from itemfair.datasets.dataset import find_dataset
from itemfair.pipeline import folder
from itemfair.pipeline.settings import read_yaml
from itemfair.seeds import stream
from itemfair.tables import read_table, write_table

TARGET = "klmat", "--data-dir", "data"
UNSHARE = "unshare", "--map-root-user", "--mount"


def can_mount():
    trial = [*UNSHARE, "mount", "-t", "tmpfs", "tmpfs", ROOT / "tests"]
    return shutil.which("unshare") and subprocess.run(trial, capture_output=True).returncode == 0


def target_files(checkout):
    return contents(checkout / "results/figures", "klmat/*")


@pytest.fixture(scope="module")
def published(checkout):
    """Run the target once, and return what figures/ then holds."""
    for name in "movielens", "movielens_small":
        source, code = find_dataset(name), checkout / f"src/itemfair/datasets/{name}.py"
        path = checkout / "data" / source.archive
        source.write_stand_in(path, stream(0, name), users=60, items=50, draws=1500)
        stand_in = source.read([path], verify=False).fingerprint()
        code.write_text(code.read_text().replace(source.fingerprint, stand_in))
    config = read_yaml(checkout / "config/config.yaml")
    config["klmat"]["seeds"] = {"movielens_small": 1, "movielens": 1}
    config["klmat"]["published"] |= {"seeds": 2, "rounds": 5}
    (checkout / "config/config.yaml").write_text(yaml.safe_dump(config))
    points = checkout / "workflow/klmat/published-points.csv"  # no stand-in could match them
    points.write_text(points.read_text().splitlines(keepends=True)[0])
    assert "5 of 5 tables differ" in succeeded(checkout.reproduce(*TARGET))
    assert contents(checkout / "figures") == contents(ROOT / "figures")
    succeeded(checkout.reproduce(*TARGET, "--accept"))
    return contents(checkout / "figures")


def test_a_completed_target_changes_its_own_figures_only(checkout, published):
    changed = {path for path, _ in published.items() - contents(ROOT / "figures").items()}
    assert changed == set(target_files(checkout))
    assert len(changed) == 13


def test_a_second_run_remembers_the_data_folder_and_only_checks(checkout, published, tmp_path):
    output = succeeded(checkout.reproduce_from(tmp_path, "klmat", "--check"))
    assert re.findall(r"Finished jobid.*Rule: (\w+)", output) == ["publish", "klmat"]
    assert output.splitlines()[-1] == "All 5 tables match the committed ones."


def test_the_check_fails_on_an_altered_value_and_names_its_table(checkout, published):
    file = checkout / "figures/klmat/fig3_mae_1m.csv"
    original, table = file.read_bytes(), read_table(file)
    write_table(file, table.assign(value=table.value.mask(table.index == 3, 0.125)))
    try:
        run = checkout.reproduce(*TARGET, "--check")
        refused(run, "The check failed")
        assert "klmat/fig3_mae_1m: value differs in 1 rows, as far as 0.125 → " in run.stdout
        assert read_table(file).value[3] == 0.125
    finally:
        file.write_bytes(original)


def test_a_check_of_nothing_fails(checkout, published):
    refused(checkout.reproduce("results/data/movielens.npz", "--check"), "Nothing was checked")


def test_a_damaged_result_is_named_and_not_published(checkout, published, tmp_path):
    os.truncate(file := checkout / "results/figures/klmat/fig3_mae_1m.pdf", 100)
    run = checkout.reproduce_from(tmp_path, "klmat")
    refused(run, f"{file} was damaged", "Delete it")
    assert "was damaged" in run.stdout.splitlines()[-1]
    assert not any(tmp_path.iterdir())
    assert contents(checkout / "figures") == published
    file.unlink()


def test_a_lost_figure_is_put_back(checkout, published):
    (checkout / "figures/klmat/fig1_mae_small.png").unlink()
    succeeded(checkout.reproduce(*TARGET))
    assert contents(checkout / "figures") == published


def test_a_write_that_fails_is_explained_and_damages_nothing(checkout, published):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    plot = checkout / "results/figures/klmat/fig1_mae_small.png"
    plot.unlink()
    run = checkout.reproduce(*TARGET, via=NEW, preexec_fn=cap_files)
    refused(run, "disk has room", "same command")
    assert not plot.exists()
    assert not list(checkout.path.rglob("*.partial"))
    assert contents(checkout / "figures") == published


def test_other_settings_change_no_figure(checkout, published):
    succeeded(checkout.reproduce(*TARGET, "--config", "klmat={published: {seeds: 3}}"))
    assert not target_files(checkout).items() <= published.items()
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
    assert target_files(checkout).items() <= published.items()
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


def test_a_file_system_without_locks_draws_a_warning(tmp_path, monkeypatch, capsys):
    def no_locks(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(folder.fcntl, "flock", no_locks)
    assert str(os.getpid()) in folder.lock(tmp_path)
    assert "cannot be locked" in capsys.readouterr().err


@pytest.mark.skipif(not can_mount(), reason="needs Linux's user namespaces, for a small disk")
def test_a_disk_that_fills_up_during_the_run(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    script = """
        mount -t tmpfs -o size=110m tmpfs "$PWD" && cd "$PWD" || exit
        "$@" >../full.log 2>&1 &
        until grep -q "Rule: theorems" ../full.log || ! kill -0 $!; do sleep 0.05; done
        while kill -0 $!; do cat /dev/zero >>filler; sleep 0.05; done
        wait $! && exit 1
        rm filler
        "$@" >../again.log 2>&1 && cp -r results/demo/figures ..
    """
    figure = "checks/theorem5_split.png"
    run = command("reproduce", "--demo", f"results/demo/figures/{figure}")
    subprocess.run(
        [*UNSHARE, "bash", "-c", script, "-", *run], cwd=disk, env=environment(), check=True
    )
    full = (tmp_path / "full.log").read_text()
    assert "Traceback" not in full
    assert re.fullmatch("error: The disk of .* is full.*again.", full.splitlines()[-1])
    assert "Rule: theorems" not in (tmp_path / "again.log").read_text()
    assert imread(tmp_path / "figures" / figure).size


def test_copies_are_replaced_together_or_not_at_all(tmp_path):
    for name in "new1", "old1", "old2":
        (tmp_path / name).write_text(name)
    before = contents(tmp_path)
    with pytest.raises(FileNotFoundError):
        folder.copy_together({tmp_path / f"new{n}": tmp_path / f"old{n}" for n in (1, 2)})
    assert contents(tmp_path) == before
