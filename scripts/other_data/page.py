"""Write the page of a replication on a user's file."""

import json
from pathlib import Path

from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text
from itemfair.studies.other_data.page import replication_page


def main(facts: Path, synthetic: bool, page: Output) -> None:
    write_text(page, replication_page(facts.parent, json.loads(facts.read_bytes()), synthetic))


run(main)
