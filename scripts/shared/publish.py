"""Compare a completed target with the committed tables, and copy it to figures/ if it agrees."""

import json
from pathlib import Path

from itemfair.pipeline.agreement import COMMITTED, agreement
from itemfair.pipeline.folder import copy_together
from itemfair.pipeline.job import Output, run
from itemfair.storage import write_text


def main(
    files: list[Path], results: str, check: bool, accept: bool, deliver: bool, verdict: Output
) -> None:
    folder, here = Path(results, "figures"), Path("figures").resolve() == COMMITTED.resolve()
    copies = {file: file.relative_to(results) for file in files if file.is_relative_to(folder)}
    found = agreement(folder, list(copies))
    if not here:  # any README in this figures/ is someone else's
        copies.pop(folder / "README.md", None)
    else:
        pages = (file for file in files if file.suffix == ".md" and file.parent == Path(results))
        copies |= {file: Path("docs", file.name) for file in pages}
    would_lose = here and any((COMMITTED / f"{name}.csv").exists() for name in found.differing)
    if would_lose and not accept:
        found.lines.append(
            f"figures/ is unchanged. This run's are in {folder}; --accept keeps them."
        )
    elif deliver and (accept or not check):
        copy_together(copies)
    write_text(verdict, json.dumps({"holds": found.holds, "lines": found.lines}))


run(main)
