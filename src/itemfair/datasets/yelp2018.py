"""Reviews from Yelp's data set challenge of 2018, in the standard split."""

from itemfair.datasets.standard_split import standard_split

DATASET = standard_split(
    "Yelp2018", "yelp2018", "76d0af5ff4a06474df6892061df6c83003049c02126d8a92657a27ace1238902"
)
