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
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from itemfair.errors import ItemfairWarning, explain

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

    Warnings go to the log, and unless `quiet` to the terminal too.
    """
    gc.freeze()
    gc.enable()
    parser = argparse.ArgumentParser()
    parser.add_argument("--settings", type=json.loads, required=True)
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--inputs", type=Path, nargs="*", required=True)
    parser.add_argument("--outputs", type=Path, nargs="*", required=True)
    args, rule = parser.parse_args(), Path(sys.argv[0]).stem
    lines = [f"settings: {json.dumps(args.settings)}"]

    def say(line: str, aloud: bool = True) -> None:
        lines.append(line)
        if aloud:
            print(line, file=sys.stderr)

    warnings.simplefilter("default", ItemfairWarning)
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}", not quiet)
    started, loading = time.perf_counter(), time.process_time()
    try:
        yield Job(args.inputs, args.outputs, args.settings)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        record = {
            "rule": rule,
            "inputs": list(map(str, args.inputs)),
            "outputs": list(map(str, args.outputs)),
            "seconds": round(time.perf_counter() - started + loading, 2),
            "megabytes": round(peak / (2**20 if sys.platform == "darwin" else 2**10)),
        }
        lines.append(RECORD + json.dumps(record))
    except Exception as error:
        message = explain(error)
        say(traceback.format_exc(), aloud=message is None)
        say(f"error: {message or f'Rule {rule} met a fault in itemfair; see {args.log}.'}")
        sys.exit(1)
    finally:
        with suppress(OSError):  # a full disk has been reported above
            args.log.write_text("\n".join(lines) + "\n", "utf-8", "backslashreplace")
