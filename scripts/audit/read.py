"""Read and filter a user's file."""

from typing import Any

from itemfair.pipeline.job import Output, run
from itemfair.reading.reader import read_interactions
from itemfair.studies.audit.diagnosis import filtered


def main(entry: dict[str, Any], data: Output) -> None:
    least = entry.pop("min_item_users", 1), entry.pop("min_user_items", 1)
    entry.pop("ranks", None)  # for the comparison
    filtered(read_interactions(**entry), *least).save(data)


run(main)
