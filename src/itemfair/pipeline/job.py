"""Running a rule's script: its flags, its log, and outputs that appear only when whole."""

import argparse
import ast
import gc
import inspect
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NewType, get_args, get_origin

from itemfair.errors import ItemfairError, ItemfairWarning, explain
from itemfair.pipeline import integrity
from itemfair.pipeline.folder import superseded
from itemfair.storage import replacing

if TYPE_CHECKING:
    import pandas as pd

Output = NewType("Output", Path)


@dataclass(frozen=True)
class Table:
    """An output that is a table. In a run on synthetic data, a last column says so."""

    path: Path
    synthetic: bool

    def write(self, rows: "pd.DataFrame", columns: str = "", *, users_text: bool = False) -> None:
        """Write some columns, or all. `users_text` keeps a spreadsheet from running a cell."""
        from itemfair.tables import write_table

        rows = rows[columns.split()] if columns else rows
        rows = rows.assign(data="synthetic") if self.synthetic else rows
        write_table(self.path, rows, spreadsheet=users_text)


def run(main: Callable[..., None], *, quiet: bool = False) -> None:
    """Call `main` with one flag for each of its parameters.

    By its annotation a flag is an input `Path`, an `Output` or `Table`, a `str`, a list of any
    of these, or a Python literal such as a section of the config. `synthetic` is always given.
    Outputs are written under other names and renamed at the end, unless this job has outlived a
    killed run and a later one has begun. Warnings go to the log and, unless `quiet`, the terminal.
    """
    gc.freeze()  # else the collector walks all that was imported, again and again
    gc.enable()
    parameters = inspect.signature(main).parameters
    parser = argparse.ArgumentParser(description=inspect.getdoc(main), allow_abbrev=False)
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--synthetic", action="store_true")
    for name in parameters.keys() - {"synthetic"}:
        many = get_origin(parameters[name].annotation) is list
        parser.add_argument(
            f"--{name.replace('_', '-')}", nargs="*" if many else None, required=True
        )
    args, lines = parser.parse_args(), []
    staged: dict[Path, Path] = {}

    def say(line: str, aloud: bool = True) -> None:
        lines.append(line)
        if aloud:
            print(line, file=sys.stderr)

    def convert(text: Any, kind: Any) -> Any:
        if isinstance(text, list):
            return [convert(each, get_args(kind)[0]) for each in text]
        if kind in (Output, Table):
            scratch = staged[Path(text)] = stack.enter_context(replacing(text))
            return Table(scratch, args.synthetic) if kind is Table else scratch
        if kind is Path:
            integrity.verify(Path(text))
        return kind(text) if kind in (Path, str) else ast.literal_eval(str(text))

    warnings.simplefilter("default", ItemfairWarning)
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}", not quiet)
    try:
        with ExitStack() as stack:
            main(
                **{name: convert(vars(args)[name], p.annotation) for name, p in parameters.items()}
            )
            if superseded():
                raise ItemfairError("A later run has begun, so this job is dropped.")
            for output, scratch in staged.items():
                integrity.record(output, scratch)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        message = explain(error)
        say(traceback.format_exc(), aloud=message is None)
        say(f"error: {message or f'This is a fault in itemfair; see {args.log.absolute()}.'}")
        sys.exit(1)
    finally:
        with suppress(OSError):  # a full disk has been reported above
            if not superseded():
                with replacing(args.log) as log:
                    log.write_text("\n".join([*lines, ""]), "utf-8", "backslashreplace")


def logged_errors(logs: Path, since: float) -> list[str]:
    """Return the distinct errors in the logs that were written after some time."""
    recent = (file for file in logs.rglob("*.log") if file.stat().st_mtime > since)
    lines = {line for file in recent for line in file.read_text("utf-8").splitlines()}
    return sorted(line for line in lines if line.startswith("error: "))
