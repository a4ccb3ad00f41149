"""What is too large is refused under a cap on memory and time, before the memory is taken."""

import resource
import subprocess
import sys

import pytest
from helpers import environment

SETUP = """
import numpy as np, scipy.sparse as sp, itemfair
X = sp.csr_array((np.arange(1.0, 200_001), (np.arange(200_000),) * 2))
"""


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("VanillaPCA(10_001)", "above the limit of 10,000"),
        ("VanillaPCA(1000)", "Rank 1,000 on 200,000 items needs about"),
        ("VanillaPCA(5, solver='dense')", "A dense eigendecomposition on 200,000 items needs"),
        ("ItemWeightedPCA(5, solver='scs')", "The SDP on 200,000 items"),
        ("KLMat(5000)", "Training 5,000 factors needs about"),
    ],
)
def test_refused(model, message):
    run = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", f"{SETUP}itemfair.{model}.fit(X)"],
        env=environment(OMP_NUM_THREADS="1"),
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    last = run.stderr.splitlines()[-1]
    assert "ItemfairError" in last
    assert message in last
