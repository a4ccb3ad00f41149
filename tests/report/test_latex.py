import pandas as pd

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
