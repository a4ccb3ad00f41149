"""Downloading an archive: checked against its pinned SHA-256, and in place only once whole."""

from pathlib import Path

import pooch

from itemfair.data.sources import Source
from itemfair.errors import ItemfairError

_SECONDS_TO_CONNECT_AND_READ = (3, 30)


def download(source: Source, folder: Path, retries: int = 2) -> Path:
    """Download a source's archive into a folder, unless a sound copy is there already."""
    cache = pooch.create(
        folder, source.folder_url, registry={source.archive: source.sha256}, retry_if_failed=retries
    )
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=_SECONDS_TO_CONNECT_AND_READ)
    try:
        return Path(cache.fetch(source.archive, downloader=downloader))
    except ValueError as error:
        raise ItemfairError(
            f"What came from {source.url} does not have the pinned SHA-256, and was discarded: it "
            f"was cut short, altered, or a web page such as a proxy's login. {source.how_to_get()}"
        ) from error
    except OSError as error:
        if error.errno is not None:  # the disk, not the network
            raise
        raise ItemfairError(
            f"Could not download {source.archive} ({type(error).__name__}: {error}). "
            + source.how_to_get()
        ) from error
