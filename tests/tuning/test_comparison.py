import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, ratings

from itemfair import ItemfairError
from itemfair.arrays import as_sparse, with_values
from itemfair.methods.choosing import first_of_the_best
from itemfair.pipeline.settings import read_yaml
from itemfair.registry import find
from itemfair.tuning.task import Task

CONFIG = read_yaml(ROOT / "config/config.yaml")["comparison"] | {"list_length": 5}
X = ratings(users=400, items=150, draws=12_000).matrix


def test_the_three_parts_are_disjoint_and_complete():
    task = Task(with_values(X, np.arange(1.0, X.nnz + 1)), CONFIG, seed=0)
    (train, validation), (known, test) = task.parts.values()
    assert sorted(np.r_[train.data, validation.data, test.data]) == list(range(1, X.nnz + 1))
    assert (train + validation != known).nnz == 0
    assert [validation.nnz / X.nnz, test.nnz / X.nnz] == pytest.approx([0.1, 0.2], abs=1e-3)


def test_the_test_split_has_no_say_in_the_choice():
    task = Task(X, CONFIG, seed=0)
    table = task.tune(find("item_weighted")).rows
    tried, chosen = table[table.role == "tried"], table[table.role == "chosen"].iloc[0]
    assert list(tried.loc[tried.ndcg.idxmax(), ["rank", "gamma"]]) == [chosen["rank"], chosen.gamma]
    known, test = task.parts["test"]
    task.parts["test"] = known, test[::-1]
    other = task.tune(find("item_weighted")).rows
    pd.testing.assert_frame_equal(other[other.role == "tried"], tried)
    assert other.ndcg[other.role == "chosen"].item() < chosen.ndcg / 2


@pytest.mark.parametrize("noise", [-2e-5, 0, 2e-5])
def test_round_off_chooses_no_setting(noise):
    assert first_of_the_best([0.04, 0.0495, 0.0495 + noise]) == 1
    assert first_of_the_best([0.04, 0.0495, 0.0505 + noise]) == 2


def test_too_little_data_says_so():
    with pytest.raises(ItemfairError, match="too few to hold some out"):
        Task(as_sparse(np.eye(3)), CONFIG, seed=0)
