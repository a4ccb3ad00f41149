"""What several test files share."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from warm import WARM

from itemfair.arrays import as_sparse
from itemfair.data.interactions import Interactions
from itemfair.datasets.dataset import find_dataset
from itemfair.datasets.synthetic import long_tailed
from itemfair.tables import read_table

ROOT = Path(__file__).parents[1]


def for_seeds(examples):
    """Run a test on generators from a repeatable set of seeds."""
    rngs = st.integers(0, 2**32).map(np.random.default_rng)
    phases = [Phase.generate]  # a smaller seed is no simpler
    options = settings(max_examples=examples, derandomize=True, deadline=None, phases=phases)
    return lambda test: options(given(rng=rngs)(test))


def random_matrix(rng, users=40, items=12, signed=False):
    """Return a sparse matrix with uneven popularity, and no empty column."""
    mask = rng.random((users, items)) < np.linspace(0.7, 0.15, items)
    mask[rng.integers(users, size=items), np.arange(items)] = True
    signs = rng.choice([1, 1, 1, -1], mask.shape) if signed else 1
    return as_sparse(mask * signs * rng.lognormal(size=mask.shape))


def ratings(seed=0, users=120, items=60, draws=2500):
    table = long_tailed(users, items, draws, np.random.default_rng(seed))
    return Interactions.from_columns(table.user, table["item"], table.value)


def table(name):
    """Return the committed table whose name begins so."""
    (path,) = (path for path in (ROOT / "figures").glob(f"{name}*") if path.suffix == ".csv")
    return read_table(path)


def real_records(name):
    if not (folder := os.environ.get("ITEMFAIR_DATA")):
        pytest.skip("needs the real data in ITEMFAIR_DATA")
    dataset = find_dataset(name)
    return dataset.read(dataset.find(Path(folder)))


def projector(components):
    return components.T @ components


def command(*arguments):
    """Return the command line for a new Python, which a test may signal or confine."""
    return [sys.executable, "-m", "itemfair", *map(str, arguments)]


def environment(**more):
    """Return the environment without the developer's data folder."""
    return {k: v for k, v in os.environ.items() if not k.startswith("ITEMFAIR_")} | more


def python(*arguments, env=None, via=WARM, **options):
    """Run a script or a module; its stdout holds both streams. warm.py explains `via`."""
    return subprocess.run(
        [via.python(), *map(str, arguments)],
        env=environment(**env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )


def itemfair(*arguments, **options):
    return python("-m", "itemfair", *arguments, **options)


def succeeded(run):
    assert run.returncode == 0, run.stdout[-4000:]
    return run.stdout


def refused(run, *phrases):
    """Assert a failure that is told in one `error:` line with these phrases, and no traceback."""
    assert run.returncode != 0
    assert "Traceback" not in run.stdout, run.stdout[-4000:]
    errors = [line for line in run.stdout.splitlines() if "error: " in line]
    assert any(all(phrase in line for phrase in phrases) for line in errors), run.stdout[-4000:]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def contents(folder, pattern="*"):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob(pattern) if f.is_file()}
