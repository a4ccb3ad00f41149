import doctest
import re
import shlex

from helpers import ROOT, itemfair, succeeded

import itemfair as package
from itemfair.pipeline.settings import read_yaml

PAGES = [ROOT / "README.md", ROOT / "config/README.md", *(ROOT / "docs").glob("*.md")]


def test_the_tutorial_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs/tutorial.md").read_text("utf-8")
    session = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(session, {}, "tutorial", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert attempted > 10
    assert not failed
    for line in re.findall(r"^itemfair (.*)", text, re.MULTILINE):
        succeeded(itemfair(*shlex.split(line, comments=True)))
    assert (tmp_path / "audit/report.html").is_file()


def test_links_lead_somewhere():
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_every_public_name_and_config_key_is_documented():
    api, keys = ((ROOT / page).read_text("utf-8") for page in ("docs/api.md", "config/README.md"))
    assert [name for name in package.__all__ if name not in api or not getattr(package, name)] == []
    for section, value in read_yaml(ROOT / "config/config.yaml").items():
        for key in value if isinstance(value, dict) else [section]:
            assert re.search(rf"`[\w.]*{key}[`.]", keys), key
