"""The workflow as a module of someone's Snakefile, taken from a Git repository."""

import subprocess

from helpers import python, succeeded

from itemfair.tables import read_table

SNAKEFILE = """
module itemfair:
    snakefile: gitfile({repo!r}, path="workflow/Snakefile", tag="edited")
    config: {{"pca": {{"bernoulli": {{"users": [100]}}}}}}

use rule * from itemfair as itemfair_*
"""


def test_the_code_of_that_very_commit_runs(checkout, tmp_path):
    def git(*arguments):
        author = "-c", "user.name=test", "-c", "user.email=test@localhost"
        subprocess.run(["git", *author, *arguments], cwd=checkout.path, check=True)

    script = checkout / "scripts/pca/bernoulli.py"
    plain = script.read_text("utf-8")
    script.write_text(plain.replace("**sizes)", "**sizes).assign(script='edited')"), "utf-8")
    git("init", "--quiet")
    git("add", "--", ".", ":!*__pycache__", ":!figures")
    git("commit", "--quiet", "--no-gpg-sign", "--message", "Edit a script")
    git("tag", "--no-sign", "edited")
    script.write_text(plain, "utf-8")

    (tmp_path / "Snakefile").write_text(SNAKEFILE.format(repo=str(checkout.path)), "utf-8")
    target = "results/figures/pca/fig6_singular_value.csv"
    succeeded(python("-m", "snakemake", "--cores", "1", target, cwd=tmp_path))
    assert read_table(tmp_path / target)[["users", "script"]].values.tolist() == [[100, "edited"]]
