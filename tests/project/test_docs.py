import doctest
import re
import shlex

from helpers import ROOT, itemfair, ratings, succeeded

import itemfair as package
from itemfair.pipeline.settings import schema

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


def test_every_public_name_is_documented():
    api = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in package.__all__ if not re.search(rf"`{name}\b", api)] == []
    assert all(getattr(package, name) for name in package.__all__)


def keys_of(node, path=()):
    """Yield the full name of each setting that a schema allows."""
    each = node.get("additionalProperties")
    children = node.get("properties", {}) | (
        {"*": each} if isinstance(each, dict) and "properties" in each else {}
    )
    for key, child in children.items():
        yield from keys_of(child, (*path, key))
    if not children:
        yield path


def test_every_config_key_is_documented_in_its_own_row():
    documented = {}
    for part in (ROOT / "config/README.md").read_text("utf-8").split("\n## "):
        section = re.match(r"`(\w+)`", part)
        for keys, text in re.findall(r"^\| (`.*?`) \|(.*)", part, re.MULTILINE):
            for key in re.findall(r"`(\w+)`", keys):
                documented[(section[1], key) if section else (key,)] = re.findall(r"`(\w+)`", text)
    for path in keys_of(schema()):
        path = [key for key in path if key != "*"]
        depth = 1 if len(path) == 1 or path[0] == "synthetic" else 2
        assert tuple(path[:depth]) in documented, path
        assert len(path) == depth or path[-1] in documented[tuple(path[:depth])], path


def test_the_readmes_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ratings(users=300, items=200, draws=9000).to_frame().to_csv("ratings.csv", index=False)
    (code,) = re.findall(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)
    exec(code, {})
    assert re.search(r"plain.*\n.*even", capsys.readouterr().out)
