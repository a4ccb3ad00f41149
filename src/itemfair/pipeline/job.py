"""A script's side of a rule: its files and settings, its log, and how its errors are told."""

import argparse
import gc
import json
import resource
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from itemfair.errors import ItemfairError, ItemfairWarning, explain
from itemfair.pipeline.folder import superseded
from itemfair.storage import replacing

RECORD = "finished: "


@dataclass(frozen=True)
class Job:
    inputs: list[Path]
    outputs: list[Path]
    settings: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        """Return a setting or a wildcard."""
        return self.settings[key]

    def pick(self, *keys: str) -> dict[str, Any]:
        return {key: self.settings[key] for key in keys}


@contextmanager
def current_job(*, quiet: bool = False) -> Iterator[Job]:
    """Run a script's body. The log ends with a record of the job's files, time and memory.

    The body writes to scratch paths, which become the outputs when it ends. They are dropped if the
    job has outlived a killed run and a later one has begun, whose settings may be others.
    Warnings go to the log, and unless `quiet` to the terminal too.
    """
    gc.freeze()
    gc.enable()
    parser = argparse.ArgumentParser()
    parser.add_argument("--label", dest="rule", required=True)
    parser.add_argument("--settings", type=json.loads, required=True)
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--inputs", type=Path, nargs="*", required=True)
    parser.add_argument("--outputs", type=Path, nargs="*", required=True)
    args = parser.parse_args()
    lines = [f"settings: {json.dumps(args.settings)}"]

    def say(line: str, aloud: bool = True) -> None:
        lines.append(line)
        if aloud:
            print(line, file=sys.stderr)

    warnings.simplefilter("default", ItemfairWarning)
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}", not quiet)
    started, loading = time.perf_counter(), time.process_time()
    try:
        with ExitStack() as stack:
            scratch = [stack.enter_context(replacing(path)) for path in args.outputs]
            yield Job(args.inputs, scratch, args.settings)
            if superseded():
                raise ItemfairError(f"A later run has begun, so this {args.rule} job is dropped.")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        record = {
            "rule": args.rule,
            "inputs": list(map(str, args.inputs)),
            "outputs": list(map(str, args.outputs)),
            "seconds": round(time.perf_counter() - started + loading, 2),
            "megabytes": round(peak / (2**20 if sys.platform == "darwin" else 2**10)),
        }
        lines.append(RECORD + json.dumps(record))
    except Exception as error:
        message = explain(error)
        say(traceback.format_exc(), aloud=message is None)
        say(f"error: {message or f'Rule {args.rule} met a fault in itemfair; see {args.log}.'}")
        sys.exit(1)
    finally:
        with suppress(OSError):  # a full disk has been reported above
            if not superseded():
                with replacing(args.log) as log:
                    log.write_text("\n".join(lines) + "\n", "utf-8", "backslashreplace")


def logged_errors(logs: Path, since: float) -> list[str]:
    """Return the distinct errors in the logs that were written after some time."""
    recent = (file for file in logs.rglob("*.log") if file.stat().st_mtime > since)
    lines = {line for file in recent for line in file.read_text("utf-8").splitlines()}
    return sorted(line for line in lines if line.startswith("error: "))
