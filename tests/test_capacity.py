"""What is too large is refused under a cap on memory and time, before the memory is taken."""

import resource
import subprocess
import sys
from types import SimpleNamespace

import pytest
from helpers import environment

from itemfair import ItemfairError, capacity

TOO_LARGE = {
    "VanillaPCA(10_001)": "above the limit of 10,000",
    "VanillaPCA(1000)": "Rank 1,000 on 200,000 items needs about",
    "VanillaPCA(5, solver='dense')": "A dense eigendecomposition on 200,000 items needs",
    "ItemWeightedPCA(5, solver='scs')": "The SDP on 200,000 items",
    "KLMat(5000)": "Training 5,000 factors needs about",
}
FIT_EACH = """
import sys, numpy as np, scipy.sparse as sp, itemfair
X = sp.csr_array((np.arange(1.0, 200_001), (np.arange(200_000),) * 2))
for model in sys.argv[1:]:
    try:
        eval(f"itemfair.{model}").fit(X)
    except itemfair.ItemfairError as error:
        print(model, error, sep="\\t")
"""


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.fixture(scope="module")
def refusals():
    run = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", FIT_EACH, *TOO_LARGE],
        env=environment(OMP_NUM_THREADS="1"),
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return dict(line.split("\t") for line in run.stdout.splitlines())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
@pytest.mark.parametrize(("model", "message"), TOO_LARGE.items())
def test_refused(refusals, model, message):
    assert message in refusals[model]


@pytest.mark.parametrize(
    ("membership", "caps"),
    [
        ("0::/", {"memory.max": 10**10}),
        ("0::/job/step", {"job/memory.max": 10**10, "job/step/memory.max": "max"}),
        ("4:memory:/job\n1:cpu:/other\n0::/", {"memory/job/memory.limit_in_bytes": 10**10}),
        ("4:memory:/as/the/host/names/it", {"memory/memory.limit_in_bytes": 10**10}),
    ],
)
def test_the_cap_of_a_container_or_a_cluster_job_counts(tmp_path, monkeypatch, membership, caps):
    for name, content in {"cgroup": membership, "other/memory.max": 1, **caps}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(capacity, "_OWN_CGROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(capacity, "_CGROUPS", tmp_path)
    monkeypatch.setattr(
        capacity.psutil, "virtual_memory", lambda: SimpleNamespace(available=10**12)
    )
    capacity.require_memory(10**9, "Small work", "")
    with pytest.raises(ItemfairError, match=r"Large work needs about 10\.0 GB"):
        capacity.require_memory(10**10, "Large work", "")
