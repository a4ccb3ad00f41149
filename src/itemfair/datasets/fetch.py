"""Downloading an archive: checked against its pin, and in place only once whole."""

import hashlib
import shutil
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from itemfair.datasets.dataset import Dataset
from itemfair.errors import ItemfairError
from itemfair.storage import replacing

_SECONDS_TO_CONNECT_AND_READ = (3, 30)


def download(source: Dataset, folder: Path, retries: int = 2) -> Path:
    """Download a source's archive into a folder, unless a sound copy is there already."""
    archive = folder / source.archive
    if not (archive.is_file() and _is_sound(source, archive)):
        if archive.is_symlink():  # to someone's shared copy, which is not ours to replace
            archive.unlink()
        # A kill leaves pooch's temporary file. In a .partial folder, the next run clears it away.
        with (
            TemporaryDirectory(prefix=".", suffix=".partial", dir=folder) as scratch,
            replacing(archive) as copy,
        ):
            files = [_fetch(source, name, scratch, retries) for name in source.served]
            whole = files[0] if source.sha256 else _packed(source, files, Path(scratch))
            shutil.copyfile(whole, copy)  # pooch's is private (0600)
    return archive


def _is_sound(source: Dataset, archive: Path) -> bool:
    if source.sha256:
        return bool(pooch.file_hash(archive) == source.sha256)
    try:
        if source.member_sha256:
            (member,) = source.members_in([archive])
            return hashlib.sha256(member).hexdigest() == source.member_sha256
        source.read([archive])
    except (ItemfairError, ValueError, zipfile.BadZipFile):
        return False
    return True


def _packed(source: Dataset, files: list[Path], folder: Path) -> Path:
    """Make an archive of members that came singly, and check its records."""
    with zipfile.ZipFile(archive := folder / source.archive, "w") as packed:
        for file in files:
            packed.writestr(zipfile.ZipInfo(f"{source.stem}/{file.name}"), file.read_bytes())
    if not _is_sound(source, archive):
        raise _discarded(source, source.folder_url, "records")
    return archive


def _fetch(source: Dataset, name: str, folder: str, retries: int) -> Path:
    pins = {name: source.sha256 or source.member_sha256}
    cache = pooch.create(folder, source.folder_url, registry=pins, retry_if_failed=retries)
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=_SECONDS_TO_CONNECT_AND_READ)
    try:
        return Path(cache.fetch(name, downloader=downloader))
    except OSError as error:  # first, since some of requests' errors are ValueErrors too
        if error.errno is not None:  # the disk, not the network
            raise
        raise ItemfairError(
            f"Could not download {name} ({type(error).__name__}: {error}). {source.how_to_get()}"
        ) from error
    except ValueError as error:
        raise _discarded(source, source.folder_url + name, "SHA-256") from error


def _discarded(source: Dataset, url: str, pin: str) -> ItemfairError:
    return ItemfairError(
        f"What came from {url} does not have the pinned {pin}, and was discarded: it was cut "
        f"short, altered, or a web page such as a proxy's login. {source.how_to_get()}"
    )
