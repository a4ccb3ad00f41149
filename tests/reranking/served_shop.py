"""A synthetic shop, whose re-ranker is fitted on the early half of its users."""

from helpers import ratings

from itemfair import EASE, Reranker

TABLE = ratings(users=400, items=150, draws=8000).to_frame()
TABLE = TABLE.assign(
    user="customer " + TABLE.user.astype(str), item="i" + TABLE["item"].astype(str)
)
MODEL = EASE(20).fit(TABLE)
CANDIDATES = MODEL.recommend(n=40, keep_seen=True)[["user", "item", "score"]]
EARLY = CANDIDATES.user.isin(MODEL.user_ids_[::2])
SELLERS = {f"i{k}": f"seller {k % 6}" if k % 7 else None for k in range(150)} | {"new": "seller 5"}
RULES = {
    "groups": SELLERS,
    "across": "items",
    "max_per_group": 2,
    "exclude": ["i1", "i149"],
}
SETTINGS = [
    {"objective": "takers", "strength": 3},
    {"strength": 0.3, "power": 3},
    {"objective": "gini", "scale": "all"},
    {"objective": "takers", "strength": 3, **RULES},
]


def fitted(settings, shift=0):
    early = CANDIDATES[EARLY].assign(score=CANDIDATES.score + shift)
    return Reranker(5, **settings).fit(early, train=TABLE)
