# A checkout's Snakefile runs that checkout's code and settings, whichever itemfair is installed.

import os
import sys
import tarfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml


def unpacked(source):
    """Unpack the commit from which `gitfile`, `github` or `gitlab` took this file."""
    from git import Repo

    repo = Repo(source.repo_path) if hasattr(source, "repo_path") else source.hosted_repo.repo
    commit = repo.commit(source.ref).hexsha
    folder = Path(".snakemake/itemfair/checkouts", commit).absolute()
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        repo.archive(archive := BytesIO(), commit)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            tarfile.open(fileobj=BytesIO(archive.getvalue())).extractall(f"{scratch}/whole")
            os.rename(f"{scratch}/whole", folder)
    return folder / source.path


def with_pins(environment):
    """Copy an environment with the pins written into it: conda reads it from another folder."""
    spec = yaml.safe_load(environment.read_bytes())
    pins = environment.with_name("requirements.txt").read_text("utf-8").replace("\\\n", "")
    spec["dependencies"] = ["pip", {"pip": pins.splitlines()}]  # Snakemake adds its own Python
    copy = Path(".snakemake/itemfair/environment.yaml").absolute()
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.with_suffix(f".{os.getpid()}").write_text(yaml.safe_dump(spec), "utf-8")
    return str(copy.with_suffix(f".{os.getpid()}").replace(copy))


RULES = workflow.current_basedir
HERE = (unpacked(RULES) if hasattr(RULES, "ref") else Path(str(RULES))).resolve().parents[1]
PYTHON = sys.executable  # which runs the jobs

if (HERE / "src/itemfair").is_dir():
    sys.path.insert(0, str(HERE / "src"))
    others = filter(None, [os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join([str(HERE / "src"), *others]))  # for the jobs
    if "CONDA" in {each.name for each in workflow.deployment_settings.deployment_method}:

        conda: with_pins(HERE / "envs/environment.yaml")

        PYTHON = f"{workflow.injected_conda_envs[-1].env.path}/bin/python"


from itemfair.pipeline.code import ROOT


def refuse(message):
    """End the run with one line; Snakemake would put a traceback around an exception."""
    print(f"error: {message}", file=sys.stderr, flush=True)
    os._exit(1)


if (HERE / "Snakefile").is_file() and not ROOT.samefile(HERE):
    refuse(
        f"This Snakefile is in {HERE}, but it would run the code and settings in {ROOT}. "
        "Use a whole checkout, with its src/, and install that with `pip install -e .`."
    )
