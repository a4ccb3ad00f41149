import re

from helpers import ROOT


def test_the_examples_print_what_their_comments_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/models.md").read_text("utf-8")
    code, printed = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), []
    exec(code, {"__name__": "page", "print": lambda lists: printed.append(lists["item"].item())})
    assert printed == re.findall(r"^print.*# (\w+)$", code, re.MULTILINE) != []
