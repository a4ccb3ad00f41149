"""Writing results into a user's folder. A command replaces only what the same command wrote."""

import fcntl
import hashlib
import json
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from itemfair.errors import ItemfairError
from itemfair.storage import PathLike, replacing, write_text

_RECORD = ".itemfair-files.json"


class Destination:
    """Where one run of a command writes.

    Args:
        inputs: the files and folders that it reads, which it never writes to.
        copies: a folder with its own copies of what it last wrote. They vouch for its files where
            the record is lost, as when a folder is copied without its hidden files.
    """

    def __init__(
        self,
        command: str,
        folder: PathLike,
        inputs: Iterable[PathLike | None] = (),
        copies: Path | None = None,
    ) -> None:
        self.command, self.folder = command, Path(folder)
        self._inputs = [Path(each) for each in inputs if each and Path(each).exists()]
        originals = {str(f.relative_to(copies)): f for f in copies.rglob("*")} if copies else {}
        self._vouched = {
            name: _digest_of(file)
            for name, file in originals.items()
            if (self.folder / name).exists()
        }

    def check(self, names: Iterable[str]) -> None:
        """Refuse if any of these files may not be written. Call this before the work begins."""
        self._check(dict.fromkeys(names), _Record(self.folder))

    def deliver(self, files: Mapping[str, bytes]) -> None:
        """Write {name: content}. No file is replaced until all have been written."""
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        self.folder.mkdir(parents=True, exist_ok=True)
        with _locked(self.folder), _unwinding_if_stopped():
            self._check(digests, record := _Record(self.folder))
            # Old and new are both recorded first, so that a kill leaves no file of ours unknown.
            both = {name: [new, _digest_of(self.folder / name)] for name, new in digests.items()}
            record.note(self.command, both)
            with ExitStack() as stack:
                for name, content in files.items():
                    stack.enter_context(replacing(self.folder / name)).write_bytes(content)
            record.note(self.command, {name: [new] for name, new in digests.items()})

    def withdraw(self, names: Iterable[str]) -> None:
        """Remove those of these files that are as this command wrote them, and now outdated."""
        with _locked(self.folder):
            record = _Record(self.folder)
            for name in names:
                if self.command in record.writers(name, _digest_of(self.folder / name)):
                    (self.folder / name).unlink()

    def _check(self, digests: Mapping[str, str | None], record: "_Record") -> None:
        for name in digests:
            self._spare_inputs(self.folder / name)
        for name, new in digests.items():
            file = self.folder / name
            if name != _RECORD and not file.exists():
                continue
            old = _digest_of(file)
            writers = record.writers(name, old)
            if self.command in writers or (old and old in (new, self._vouched.get(name))):
                continue
            if writers:
                why = f"`itemfair {writers[0]}` wrote"
            elif record.damaged:
                why = f"itemfair cannot tell from a file of yours, since {_RECORD} is damaged"
            else:
                why = f"`itemfair {self.command}` did not write, or which has been edited since"
            raise ItemfairError(
                f"This would overwrite {file}, which {why}. Move it away, or choose another --out."
            )

    def _spare_inputs(self, file: Path) -> None:
        for source in self._inputs:
            if file.exists() and file.samefile(source):
                raise ItemfairError(
                    f"This would overwrite {source}, an input. Choose another --out."
                )
            if Path(os.path.realpath(file)).is_relative_to(source.resolve()):
                raise ItemfairError(
                    f"This would write in {source}, an input. Choose another --out."
                )


class _Record:
    """The digests of what each command has written in a folder. A damaged one vouches for none."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.damaged = folder, False
        self.files: dict[str, dict[str, list[str]]] = {}  # by command, then by name
        try:
            found = json.loads((folder / _RECORD).read_bytes())
            self.files = {
                command: {name: list(map(str, digests)) for name, digests in own.items()}
                for command, own in found["files"].items()
            }
        except FileNotFoundError:
            pass
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            self.damaged = True

    def writers(self, name: str, digest: str) -> list[str]:
        return [command for command, own in self.files.items() if digest in own.get(name, ())]

    def note(self, command: str, digests: Mapping[str, list[str]]) -> None:
        own = {name: list(filter(None, each)) for name, each in digests.items()}
        self.files[command] = self.files.get(command, {}) | own
        write_text(self.folder / _RECORD, json.dumps({"files": self.files}, sort_keys=True))


def _digest_of(file: Path) -> str:
    """Return the SHA-256 of a file, or "" for anything else."""
    if not file.is_file():
        return ""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Take turns with other commands that write here, so that the record misses no file."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some cluster file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _unwinding_if_stopped() -> Iterator[None]:
    """Let `kill` or a closed terminal end the process as an exception does, which tidies up."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for kind in signal.SIGTERM, signal.SIGHUP:
                if signal.getsignal(kind) is signal.SIG_DFL:
                    signal.signal(kind, lambda number, _: sys.exit(128 + number))
                    stack.callback(signal.signal, kind, signal.SIG_DFL)
        yield
