import zipfile

from hatchling.builders.wheel import WheelBuilder
from helpers import ROOT, itemfair, succeeded


def test_the_wheel_carries_a_workflow_that_runs(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site packages"
    zipfile.ZipFile(wheel).extractall(site)
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"itemfair"}
    assert (site / "itemfair/_workflow/figures/claims.csv").is_file()
    target = "results/demo/figures/pca/fig6_singular_value.csv"
    run = itemfair("reproduce", "--demo", target, cwd=tmp_path, env={"PYTHONPATH": str(site)})
    assert str(site / "itemfair/_workflow") in succeeded(run)
    assert (tmp_path / target).is_file()
