import doctest
import re
import shlex

import pytest
from helpers import ROOT, itemfair, succeeded

import itemfair as package
from itemfair.pipeline.settings import schema

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "config/README.md",
    *(ROOT / "docs").glob("*.md"),
]


def examples(name):
    return re.findall(r"```pycon\n(.*?)```", (ROOT / f"docs/{name}.md").read_text("utf-8"), re.S)


class Roughly(doctest.OutputChecker):
    """Numbers may differ by 3%, as they do between CPUs once a tie falls the other way.

    A decimal one may also differ by one in its last place.
    """

    def check_output(self, want, got, optionflags):
        number = r"-?\d+\.?\d*"
        if re.sub(number, " ", want).split() != re.sub(number, " ", got).split():
            return False
        for wanted, found in zip(re.findall(number, want), re.findall(number, got), strict=True):
            place = 1.01 * 10 ** -len(wanted.partition(".")[2]) * ("." in wanted)
            if float(found) != pytest.approx(float(wanted), rel=0.03, abs=place):
                return False
        return True


def run_session(blocks):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "example", None, 0)
    failed, attempted = doctest.DocTestRunner(Roughly()).run(test)
    assert attempted > 5
    assert not failed


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """A folder with the tutorial's files."""
    monkeypatch.chdir(tmp_path)
    run_session(examples("tutorial")[:1])
    return tmp_path


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("tutorial", "audit/report.html"),
        ("reranking", "lists.csv"),
        ("serving", "reranker.npz"),
        ("trend", "orders.csv"),
    ],
)
def test_a_pages_examples_run(name, written, shop):
    run_session(examples(name))
    text = (ROOT / f"docs/{name}.md").read_text("utf-8").replace("\\\n", "")
    for line in re.findall(r"^itemfair (.*)", text, re.MULTILINE):
        succeeded(itemfair(*shlex.split(line, comments=True)))
    assert (shop / written).is_file()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in PAGES:
        for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = page.parent / link if link else page
            assert target.exists(), f"{page.name}: {link}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {link}#{anchor}"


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


def test_the_readmes_example_runs(shop, capsys):
    (code,) = re.findall(r"```python\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)
    exec(code, {})
    assert re.search(r"plain.*\n.*even", capsys.readouterr().out)
