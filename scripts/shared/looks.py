"""Note each method's title, colour and marker, so that no plot need import the methods."""

import json

from itemfair import registry
from itemfair.pipeline.job import Output, run
from itemfair.report import style
from itemfair.storage import write_text


def main(methods: list[str], looks: Output) -> None:
    write_text(
        looks, json.dumps({key: style.look(key) for key in (*registry.built_in(), *methods)})
    )


run(main)
