"""The real objects of LensKit and ranx. They bring PyTorch, so the usual tests skip this."""

import pandas as pd
import pytest

from itemfair import EASE, Reranker, evaluate

data = pytest.importorskip("lenskit.data")
pytestmark = pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")

TRAIN = pd.DataFrame({"user_id": [1, 1, 2, 3], "item_id": [10, 20, 10, 30]})
TEST = pd.DataFrame({"user_id": [1, 2, 3], "item_id": [30, 20, 10]})
SCORED = {1: {30: 2.0}, 2: {20: 2.0, 30: 1.0}, 3: {20: 3.0, 10: 1.0}}


def metrics(lists=SCORED, test=TEST, train=TRAIN, **options):
    return evaluate(lists, test, train=train, n=2, **options).metrics.to_dict()


def item_list(scores):
    return data.ItemList(
        list(scores), scores=list(scores.values()), ordered=True, price=[9] * len(scores)
    )


def test_a_dataset_keeps_its_unsold_items():
    dataset = data.from_interactions_df(TRAIN, items=list(range(10, 110, 10)))
    assert metrics(train=dataset)["coverage"] == {0: 0.3}
    assert len(EASE().fit(dataset).item_ids_) == 10


def test_a_collection_and_the_mapping_of_its_items():
    lists = {user: item_list(own) for user, own in SCORED.items()}
    collection = data.ItemListCollection.from_dict(lists, "user_id")
    for form in collection, dict(collection.items()), lists:
        assert metrics(form)["ndcg"] == metrics()["ndcg"]


def test_a_request_is_an_item_list():
    model = Reranker(1).fit(SCORED, train=TRAIN)
    history = data.from_interactions_df(TRAIN).user_row(1)
    served = model.transform(item_list({20: 3.0, 10: 2.0, 30: 1.0}), history)
    assert served["item"].tolist() == [30]


def test_ranx():
    ranx = pytest.importorskip("ranx")
    qrels = ranx.Qrels({str(user): {str(item): 1} for user, item in TEST.to_numpy()})
    run = ranx.Run({str(user): {str(i): s for i, s in own.items()} for user, own in SCORED.items()})
    assert metrics(run, qrels)["ndcg"] == metrics()["ndcg"]
    assert metrics(run, qrels)["ndcg"][0] == pytest.approx(ranx.evaluate(qrels, run, "ndcg@2"))
