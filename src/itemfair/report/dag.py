"""A workflow's rules and what each needs, drawn without Graphviz."""

from collections.abc import Mapping, Set
from graphlib import TopologicalSorter

import numpy as np
from matplotlib.figure import Figure

from itemfair import style


def rule_graph(needs: Mapping[str, Set[str]]) -> Figure:
    """Put each rule one column to the right of the last that it needs, and level with them."""
    depth: dict[str, int] = {}
    for rule in TopologicalSorter(needs).static_order():
        depth[rule] = 1 + max((depth[other] for other in needs[rule]), default=-1)
    place: dict[str, tuple[float, float]] = {}
    for column in range(max(depth.values(), default=-1) + 1):
        rules = sorted(
            (np.mean([place[other][1] for other in needs[rule]] or [0.5]), rule)
            for rule in needs
            if depth[rule] == column
        )
        place |= {rule: (column, (at + 0.5) / len(rules)) for at, (_, rule) in enumerate(rules)}

    figure, axes = style.panels(1, 1, height=4.6, width=9)
    along = np.linspace(0, 1, 40)
    for rule, (x, y) in place.items():
        for x0, y0 in sorted(place[other] for other in needs[rule]):
            eased = along**2 * (3 - 2 * along)
            axes.plot(x0 + (x - x0) * along, y0 + (y - y0) * eased, color="#AAAAAA", linewidth=0.7)
        box = {"boxstyle": "round", "facecolor": "#EAF2F8", "edgecolor": style.OTHERS[0]}
        axes.text(x, y, rule, ha="center", va="center", bbox=box)
    axes.set(ylim=(1, 0))
    axes.set_axis_off()
    return figure
