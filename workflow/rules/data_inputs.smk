# The input functions of the rules beside this file.

from itemfair.datasets.dataset import find_dataset


def data_dir():
    """Return the folder of local data: the one named, or else the one that the last run used."""
    if named := os.environ.get("ITEMFAIR_DATA") or config["data_dir"]:
        return Path(named).expanduser().absolute()
    remembered = Path(R, "data/folder.txt")
    if remembered.is_file() and Path(remembered.read_text("utf-8")).is_dir():
        return Path(remembered.read_text("utf-8"))


def local_copy(wildcards):
    """Describe the user's own copy of a data set, if there is a folder for it.

    It is a param rather than an input: Snakemake would read braces in a path as a wildcard, and
    would not notice a file that is replaced by an older one.
    """
    if SYNTHETIC or not data_dir():
        return {}
    files = find_dataset(wildcards.dataset).find(data_dir())
    stamps = {str(file): [file.stat().st_size, file.stat().st_mtime_ns] for file in files}
    return {"folder": str(data_dir()), "files": stamps}


def archive(wildcards):
    made = f"{R}/{'synthetic' if SYNTHETIC else 'downloads'}/{wildcards.dataset}.zip"
    return [] if local_copy(wildcards) else [made]


def records(*datasets):
    return [f"{R}/data/{dataset}.npz" for dataset in datasets]
