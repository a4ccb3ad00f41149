import shutil
import subprocess

import pandas as pd
import pytest
from helpers import ratings

from itemfair import EASE, frontier, split, write_frontier
from itemfair.report.latex import latex_table


def test_text_stays_text():
    grid = pd.DataFrame({"R&D_1": [r"\input{x}", "[a]\n50% ~$^#"], "b": ["-0.5", "x-1--2"]})
    assert latex_table(grid).splitlines()[1:] == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"R\&D\_1 & b \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} & $-$0.5 \\",
        r"{[}a{]} 50\% \textasciitilde{}\$\textasciicircum{}\# & x-1-{}-{}2 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_greek_letters_are_set_as_mathematics():
    assert r"KL-Mat $\beta$=1, $\Lambda$ \\" in latex_table(pd.DataFrame({"a": ["KL-Mat β=1, Λ"]}))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed.")
@pytest.mark.filterwarnings("ignore::itemfair.ItemfairWarning")
def test_any_text_compiles_and_the_frontier_fits_an_articles_line(tmp_path):
    codes = [*range(32, 0x250), *range(0x370, 0x460), *range(0x2010, 0x2030), 0x4E2D, 0x1F600]
    names = pd.DataFrame({"name": [f"a{chr(code)}b" for code in codes]})
    (tmp_path / "names.tex").write_text(latex_table(names), encoding="utf-8")
    train, test = split(ratings(users=300, items=200, draws=6000))
    groups = {item: item % 7 for item in train.items}
    write_frontier(
        frontier(EASE(20).fit(train).recommend(n=50), test, train=train, n=5, groups=groups),
        tmp_path,
    )
    body = r"\noindent\input{at_loss}\newpage\noindent\input{names}"
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(start + body + r"\end{document}")
    command = "pdflatex", "-interaction=nonstopmode", "paper"
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert r"Overfull \hbox" not in run.stdout
