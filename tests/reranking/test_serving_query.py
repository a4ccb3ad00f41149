"""The manual's query gives the lists of `transform`, on real engines and from plain CSV files."""

import os
import re
import shutil
import subprocess
import tempfile
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT
from offering_tables import pairs
from served_shop import CANDIDATES, EARLY, SETTINGS, TABLE, fitted

(QUERY,) = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/serving.md").read_text("utf-8"), re.S)
TABLES = "terms", "candidates", "history"


def program(name):
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default="")
    if not found and not os.environ.get("ITEMFAIR_ENGINES"):  # .ci/run installs them, and sets this
        pytest.skip(f"{name} is not installed.")
    return str(found)


def output(command, script="", **options):
    run = subprocess.run(command, input=script, capture_output=True, text=True, **options)
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def sqlite():
    def run(folder):
        script = "".join(f".import {name}.csv {name}\n" for name in TABLES) + QUERY
        command = program("sqlite3"), "-bail", "-csv", "-header"
        return pd.read_csv(StringIO(output(command, script, cwd=folder)))

    return run


@pytest.fixture(scope="module")
def duckdb():
    def run(folder):
        with pytest.importorskip("duckdb").connect() as database:
            for name in TABLES:
                database.read_csv(str(folder / f"{name}.csv")).create(name)
            return database.sql(QUERY).df()

    return run


@pytest.fixture(scope="module")
def postgres():
    """Start a server that listens only on a socket in its own folder."""
    user = {"user": "nobody", "cwd": "/"} if os.geteuid() == 0 else {}  # it refuses to be root
    with tempfile.TemporaryDirectory() as home:
        shutil.chown(home, user.get("user", os.geteuid()))
        output([program("initdb"), "-D", home, "-U", "shop", "--no-sync", "--locale=C"], **user)
        control = program("pg_ctl"), "-D", home, "-l", f"{home}/log", "-w"
        output([*control, "-o", f"-h '' -k {home}", "start"], **user)

        def run(folder):
            script = ""
            for name in TABLES:
                columns = ", ".join(f'"{c}" TEXT' for c in pd.read_csv(folder / f"{name}.csv"))
                script += f"CREATE TEMP TABLE {name} ({columns});\n"
                script += f"\\copy {name} FROM {name}.csv CSV HEADER\nANALYZE {name};\n"
            command = program("psql"), "-Xq", "--csv", "-vON_ERROR_STOP=1", "-h", home, "-Ushop"
            return pd.read_csv(StringIO(output([*command, "postgres"], script + QUERY, cwd=folder)))

        yield run
        output([*control, "-m", "immediate", "stop"], **user)


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgres"])
@pytest.mark.parametrize(
    ("settings", "shift"),
    [*((each, 0) for each in SETTINGS), (SETTINGS[0], 4), ({"power": 2, "keep_seen": True}, 0)],
)
def test_the_query_serves_the_same_lists(engine, settings, shift, tmp_path, request):
    model = fitted(settings, shift)
    model.write_table(tmp_path / "terms.csv")
    later = CANDIDATES[~EARLY].assign(score=CANDIDATES.score + shift).replace("i20", "unlisted")
    later.loc[later.index[::50], "score"] = -1e9
    history = TABLE[TABLE.user != later.user.iloc[0]]  # that user is new
    later.to_csv(tmp_path / "candidates.csv", index=False)
    history.to_csv(tmp_path / "history.csv", index=False)
    found = request.getfixturevalue(engine)(tmp_path)
    assert pairs(found) == pairs(model.transform(later, history))
