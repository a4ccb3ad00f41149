"""The three GroupLens data sets: where they come from, and how a local copy is found."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    """An archive, the members read from it, and the checksums of its bytes and of its records."""

    stem: str
    folder_url: str
    sha256: str
    members: tuple[str, ...]
    fingerprint: str

    @property
    def archive(self) -> str:
        return f"{self.stem}.zip"

    @property
    def url(self) -> str:
        return self.folder_url + self.archive

    @property
    def prefixes(self) -> tuple[str, ...]:
        """Where packing and unpacking tools put the members."""
        return f"{self.stem}/", "", f"{self.stem}/{self.stem}/"

    def find(self, folder: Path) -> list[Path]:
        """Return the archive in a folder, or else its unpacked members, or else nothing."""
        unpacked = ([folder / (prefix + m) for m in self.members] for prefix in self.prefixes)
        for files in [folder / self.archive], *unpacked:
            if all(file.is_file() for file in files):
                return files
        return []

    def how_to_get(self) -> str:
        return (
            f"Download {self.url} on any machine, put it (packed or unpacked) in a folder, and "
            "name that folder with --data-dir DIR or ITEMFAIR_DATA. To try the pipeline on "
            "synthetic data instead, run `scripts/reproduce --demo` or `itemfair reproduce --demo`."
        )


_GROUPLENS = "https://files.grouplens.org/datasets/"

SOURCES = {
    "lastfm": Source(
        "hetrec2011-lastfm-2k",
        _GROUPLENS + "hetrec2011/",
        "6738f48195667ff03caaab4d32ca9a3133d8cc026b7c3cdaf6ce1010e913c59c",
        ("user_artists.dat", "artists.dat"),
        "0b8ebbadb358b74e8f697eb27bc03c7502577a065ec1bcfc5f42088880c6f9fd",
    ),
    "movielens": Source(
        "ml-1m",
        _GROUPLENS + "movielens/",
        "a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
        ("ratings.dat", "movies.dat"),
        "5e3c94f3b4c724ee8a0b47187887fd120c1dc4844b509fe672f4d3abbb679757",
    ),
    "movielens_small": Source(
        "ml-latest-small",
        _GROUPLENS + "movielens/",
        "696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436",
        ("ratings.csv",),
        "27f300e2315f1a0862bf6f8e9423b15429128dcd78e8345f34ffd5aadfdabfe5",
    ),
}
