"""Comparing a run with the committed tables, and with the published points."""

import pandas as pd
from helpers import ROOT, table

from itemfair.pipeline.tolerances import differences, table_entries
from itemfair.studies.pca.published_points import compare
from itemfair.tables import read_table

ENTRIES = table_entries()


def test_comparing_runs_notices_what_it_should_and_no_more():
    auc, within = table("pca/fig3"), ENTRIES["pca/fig3_auc"]
    assert not differences(auc, auc.assign(auc=auc.auc + 0.0004), within)
    assert differences(auc, auc.assign(auc=auc.auc.mask(auc.index == 7, 0.5)), within)
    assert differences(auc, auc.assign(method="other"), within)
    assert differences(auc, auc[1:], within)
    mae, entry = table("klmat/fig1"), ENTRIES["klmat/fig1_mae_small"]
    assert not differences(mae, mae.assign(value=mae.value.mask(mae.unstable, 2)), entry)
    assert differences(mae, mae.assign(value=mae.value.mask(mae.unstable, 0.1)), entry)


def test_a_sentence_may_differ_by_rounding_alone():
    old, *new = (
        pd.DataFrame({"text": [f"leads by {x}"]}) for x in ("0.017", "0.018", "0.019", "-0.017")
    )
    assert [bool(differences(old, each, {})) for each in new] == [False, True, True]


def test_every_published_point_matches_and_a_moved_or_missing_one_would_not():
    points = read_table(ROOT / "workflow/pca/published-curves.csv")
    ours = {panel: table(f"pca/{panel}_") for panel in points.figure.unique()}
    assert compare(points, ours).matches.sum() == len(points) == 5493
    for panel, change in [
        ("fig1b", lambda t: t.assign(half_rank=t.half_rank + 1)),
        ("fig1b", lambda t: t.assign(popularity=t.popularity * 1.01)),
        ("fig2", lambda t: t.assign(diagonal=t.diagonal + 0.0012)),
        ("fig3", lambda t: t.assign(rank=t["rank"] + 1000)),
        ("fig6", lambda t: t.assign(mean=t["mean"] * 1.07)),
    ]:
        found = compare(points, ours | {panel: change(ours[panel])})
        assert (found.matches == (found.figure != panel)).all()
