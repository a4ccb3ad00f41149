"""The authors' two files. They are theirs, so they are fetched and never committed."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pooch

from itemfair.errors import ItemfairError


class Source(NamedTuple):
    url: str
    sha256: str

    def content(self, folder: str | None) -> bytes:
        """Return the pinned bytes, from the folder if it has the file, and else by download."""
        name = self.url.rpartition("/")[2]
        remedy = f"Download {self.url}, and put it in the folder that --data-dir names."
        if folder and (file := Path(folder, name)).is_file():
            origin, content = str(file), file.read_bytes()
        else:
            with TemporaryDirectory() as scratch:
                try:
                    pooch.HTTPDownloader(timeout=30)(self.url, f"{scratch}/{name}", None)
                except OSError as error:
                    raise ItemfairError(f"Could not download {name} ({error}). {remedy}") from None
                origin, content = self.url, Path(scratch, name).read_bytes()
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise ItemfairError(f"{origin} does not have the pinned SHA-256. {remedy}")
        return content


_GITHUB = "https://raw.githubusercontent.com"
PAPER = Source(
    f"{_GITHUB}/dliu18/dliu18.github.io/6d97acfc6dd44bf24d0d1ebd70ad48843f0b05d1"
    "/files/papers/fair-pca-cf.pdf",
    "c4381dbc792e33fbe0c3f65bd849b0436f3fff073fe3bc180c1ea09ade5998c6",
)
PROGRAM = Source(
    f"{_GITHUB}/haow85/KL-Mat/f7fc4afed2cc7f438da3fed422d51eb8e540d2be/compute_KL_divergence.py",
    "a8426706ba91c14ddeb77d02a5131c0020b93b7d4878894231cd5a944376bbc3",
)
