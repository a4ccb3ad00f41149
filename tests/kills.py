"""Kill the demo at random moments, and check that the same command then gives the same bytes.

    .venv/bin/python tests/kills.py [KILLS]

Too slow for the default test run. The kills are dealt out over runs from nothing, about five each.
Every second kill spares Snakemake's jobs, which then live on as orphans.
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from helpers import command, contents, environment, itemfair, succeeded
from warm import NEW


def finish(folder):
    succeeded(itemfair("reproduce", "--demo", cwd=folder, via=NEW))
    return contents(Path(folder, "results/demo/figures"))


def kill_after(seconds, folder, whole_group):
    """Return whether the run was still going."""
    run = subprocess.Popen(
        command("reproduce", "--demo"),
        cwd=folder,
        env=environment(),
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        assert run.wait(seconds) == 0, "a resumed run failed"
    except subprocess.TimeoutExpired:
        (os.killpg if whole_group else os.kill)(run.pid, signal.SIGKILL)
        run.wait()
        return True
    return False


def main(wanted):
    rng, kills = random.Random(0), 0
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        expected = finish(folder)
        duration = time.monotonic() - start
    while kills < wanted:
        with tempfile.TemporaryDirectory() as folder:
            while kills < wanted and kill_after(rng.uniform(0, 0.4 * duration), folder, kills % 2):
                kills += 1
            found = finish(folder)
            assert found == expected, sorted({path for path, _ in found.items() ^ expected.items()})
            print(f"{kills} kills so far; all {len(expected)} files are identical", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
