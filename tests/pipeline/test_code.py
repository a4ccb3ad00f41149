"""Which edits rerun a method's jobs, and what a method needs installed."""

import sys

import pytest

from itemfair.pipeline import code
from itemfair.registry import built_in

FILES = {
    "shop/__init__.py": "",
    "shop/model.py": (
        "import json, pytest, vendor\nimport weights\nfrom . import near\n"
        "from itemfair import EASE\n"
        "class Mine(EASE):\n    needs = ('json', 'no_such_package')\n"
        "    def _fit(self, data):\n        from shop.loose.deep import far\n"
    ),
    "shop/near.py": "from .nearer import *",
    "shop/nearer.py": "",
    "shop/loose/deep/far.py": "from ... import farthest",
    "shop/farthest.py": "",
    "shop/unused.py": "",
    "weights.py": "",
    "site-packages/vendor.py": "",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    yield tmp_path
    for name in [
        name for name in sys.modules if name.split(".")[0] in ("shop", "weights", "vendor")
    ]:
        del sys.modules[name]


def test_an_edit_counts_if_a_users_method_imports_the_module(project):
    model, ignored = code.module_file("shop.model"), []
    for name, text in FILES.items():
        before = code.code_digest([model])
        (project / name).write_text(f"{text}\n# edited")
        if code.code_digest([model]) == before:
            ignored.append(name)
    assert ignored == ["shop/unused.py", "site-packages/vendor.py"]
    ease = code.module_file("itemfair.methods.ease")
    assert code.code_digest([model, ease]) == code.code_digest([model])


def test_a_method_says_what_it_needs(project, monkeypatch):
    assert code.missing_packages("shop.model.Mine") == ["no_such_package"]
    monkeypatch.setattr(code, "find_spec", lambda name: None)
    needs = {key: list(method.needs) for key, method in built_in().items()}
    assert {key: code.missing_packages(key) for key in needs} == needs
    assert needs["als"] == ["implicit"]
