"""A user's re-ranker, in one file outside the package, takes part in the workflow."""

import re
import shutil

from helpers import ROOT, itemfair, refused, succeeded

from itemfair.tables import read_table

TARGET = "results/demo/figures/comparison/frontier_at_loss.csv"


def reproduce(folder, rerankers, *more):
    own = f"comparison={{datasets: [lastfm], splits: 1, frontier: {{rerankers: {rerankers}}}}}"
    path = {"PYTHONPATH": f"{folder}:{ROOT / 'src'}"}
    return itemfair("reproduce", "--demo", TARGET, *more, "--config", own, cwd=folder, env=path)


def test_it_is_swept_beside_ours_and_an_edit_repeats_no_fit(tmp_path):
    shutil.copy(ROOT / "tests/toy_reranker.py", mine := tmp_path / "mine.py")
    succeeded(reproduce(tmp_path, "[mine.PopularityTax, discount]"))
    titles = read_table(tmp_path / TARGET).title.unique().tolist()
    assert titles == ["Plain lists", "Toy tax", "Popularity discount"]

    mine.write_text(mine.read_text() + "# an edit\n")
    plan = succeeded(reproduce(tmp_path, "[mine.PopularityTax, discount]", "--dry-run"))
    assert set(re.findall(r"^(\w+) +\d+$", plan, re.M)) == {"frontier", "frontier_tables", "total"}
    refused(reproduce(tmp_path, "[mine.Tax]", "--dry-run"), "no re-ranker 'mine.Tax'")
