"""Downloading an archive: checked against its pinned SHA-256, and in place only once whole."""

import shutil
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
    if not (archive.is_file() and pooch.file_hash(archive) == source.sha256):
        # A kill leaves pooch's temporary file. In a .partial folder, the next run clears it away.
        with (
            TemporaryDirectory(prefix=".", suffix=".partial", dir=folder) as scratch,
            replacing(archive) as copy,
        ):
            shutil.copyfile(_fetch(source, scratch, retries), copy)  # pooch's is private (0600)
    return archive


def _fetch(source: Dataset, folder: str, retries: int) -> str:
    cache = pooch.create(
        folder, source.folder_url, registry={source.archive: source.sha256}, retry_if_failed=retries
    )
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=_SECONDS_TO_CONNECT_AND_READ)
    try:
        return cache.fetch(source.archive, downloader=downloader)
    except OSError as error:  # first, since some of requests' errors are ValueErrors too
        if error.errno is not None:  # the disk, not the network
            raise
        raise ItemfairError(
            f"Could not download {source.archive} ({type(error).__name__}: {error}). "
            + source.how_to_get()
        ) from error
    except ValueError as error:
        raise ItemfairError(
            f"What came from {source.url} does not have the pinned SHA-256, and was discarded: it "
            f"was cut short, altered, or a web page such as a proxy's login. {source.how_to_get()}"
        ) from error
