"""The experiments on Theorems 1 and 5."""

import pandas as pd
from matplotlib.figure import Figure

from itemfair.report import style


def convergence(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 1, width=5, height=3.5)
    met, broken = (table[table.assumptions == state] for state in ("met", "broken"))
    curves = (
        (met, style.OTHERS[0], "Assumptions met"),
        (broken, style.OTHERS[5], "Assumption B broken"),
    )
    for rows, colour, label in curves:
        axes.plot(rows.users, rows.distance, "o-", color=colour, label=label)
        style.shade(axes, rows.users, rows.distance_min, rows.distance_max, colour)
    axes.plot(met.users, met.bound, ":", color=style.OTHERS[0], label="Bound, when met")
    axes.set(title="Generated matrices", xscale="log", yscale="log", xlabel="Users n")
    axes.set_ylabel(r"$\|P_n - I_{n,M}\|_F$")
    return style.legend_below(figure, 3)


def split(table: pd.DataFrame) -> Figure:
    figure, axes = style.panels(1, 1, width=5, height=3.5)
    style.method_lines(axes, table, "popularity_ratio", "on_popular")
    met, rank = table.popularity_ratio[table.assumptions == "met"], table["rank"].iloc[0]
    axes.axvspan(met.min(), met.max(), color="#E4E4E4", zorder=0, label="Assumptions met")
    axes.set(title="Generated matrices", yticks=range(rank + 1))
    axes.set(
        xlabel="Popularity ratio $n_p / n_u$", ylabel=f"Components on popular items, of {rank}"
    )
    return style.legend_below(figure, 2)
