"""The KL-Mat paper's claims.

A claim about what a figure shows is judged under the `published` protocol, which made the figure.
A claim about what the method does is judged under the `controlled` one, which trains both alike.
"""

import pandas as pd

from itemfair.studies.claim import Claims, Finding, Table, curves, select

CLAIMS = Claims()
_FIG1, _FIG2 = "klmat/fig1_mae_small", "klmat/fig2_matthew_small"
_FIG3, _FIG4 = "klmat/fig3_mae_1m", "klmat/fig4_matthew_1m"
_ROUNDS = "controls/rounds"


def _published(table: Table) -> Table:
    """Return each method's value, by seed and x."""
    rows = select(table, protocol="published")
    return rows.pivot(index=["seed", "beta"], columns="method", values="value")


def _controlled(table: Table, measure: str = "value") -> Table:
    """Return each method's mean over seeds, by beta, without the unstable ones."""
    rows = select(table, protocol="controlled", unstable=False)
    return rows.pivot_table(index="beta", columns="method", values=measure).dropna()


def _variants(rounds: Table, figure: Table, measure: str) -> pd.Series:
    return select(rounds, dataset=figure.dataset.iloc[0]).set_index("method")[measure]


def _fairer(figure: Table, rounds: Table) -> Finding:
    means, control = _published(figure).mean(), _variants(rounds, figure, "matthew")
    return Finding(
        f"{means.klmat:.5f} against the baseline's {means.vanilla_mf:.5f}",
        [abs(means.klmat) < abs(means.vanilla_mf) / 2],
        f"KL-Mat with no training gives {control.klmat_untrained:.5f}, and the baseline with as "
        f"many rounds {control.vanilla_mf_equal_rounds:.5f}. The measure counts the items that the "
        "rounds have drawn.",
    )


def _steadier(figure: Table, rounds: Table, measure: str) -> Finding:
    spread = _published(figure).groupby("seed").std().mean()
    control = _variants(rounds, figure, f"{measure}_sd")
    return Finding(
        f"standard deviation {spread.klmat:.2g} against the baseline's {spread.vanilla_mf:.2g}",
        [spread.klmat < spread.vanilla_mf / 2],
        f"KL-Mat with no training gives {control.klmat_untrained:.2g}, and the baseline with as "
        f"many rounds {control.vanilla_mf_equal_rounds:.2g}.",
    )


@CLAIMS.add(
    "Abstract, VI",
    "KL-Mat gives much fairer results than vanilla matrix factorisation.",
    stated="by a large margin",
    rule="Trained alike (controlled protocol), on each data set some stable beta lowers Gini by "
    "0.02, or brings the Matthew effect 10% nearer 0.",
    evidence=[_FIG2, _FIG4, "controls/penalty"],
    headline=True,
)
def much_fairer(small: Table, million: Table, penalty: Table) -> Finding:
    ginis = [(g := _controlled(t, "gini")).klmat.sub(g.vanilla_mf).min() for t in (small, million)]
    ratios = [(m := _controlled(t)).klmat.div(m.vanilla_mf).min() for t in (small, million)]
    return Finding(
        "at best, Gini changes by {:+.4f} (small) and {:+.4f} (1M), ".format(*ginis)
        + "and the Matthew effect is {:.3f} and {:.3f} times the baseline's".format(*ratios),
        [gini <= -0.02 or ratio <= 0.9 for gini, ratio in zip(ginis, ratios, strict=True)],
        f"The Lasso leaves alpha above 0 for {penalty.nonzero.min()} to {penalty.nonzero.max()} "
        f"users ({penalty.nonzero_with_intercept.max()} with an intercept; R² at most "
        f"{penalty.r_squared.max():.2f}), so the penalty applies to at most "
        f"{penalty.penalised.max():.1%} of steps.",
    )


_FAIRER = "Under the published protocol, KL-Mat's mean is less than half as far from 0."
_STEADIER = (
    "Under the published protocol, KL-Mat's standard deviation along the x axis is less than half "
    "the baseline's."
)


@CLAIMS.add(
    "V",
    "Figure 2 shows a far better Matthew effect for KL-Mat on MovieLens small.",
    stated="far superior",
    rule=_FAIRER,
    evidence=[_FIG2, _ROUNDS],
    headline=True,
)
def figure2_fairer(figure: Table, rounds: Table) -> Finding:
    return _fairer(figure, rounds)


@CLAIMS.add(
    "V",
    "Figure 4 shows a better Matthew effect for KL-Mat on MovieLens 1M.",
    stated="superior",
    rule=_FAIRER,
    evidence=[_FIG4, _ROUNDS],
)
def figure4_fairer(figure: Table, rounds: Table) -> Finding:
    return _fairer(figure, rounds)


@CLAIMS.add(
    "V",
    "Figure 1 shows a steadier error for KL-Mat on MovieLens small.",
    stated="more robust",
    rule=_STEADIER,
    evidence=[_FIG1, _ROUNDS],
)
def figure1_steadier(figure: Table, rounds: Table) -> Finding:
    return _steadier(figure, rounds, "mae")


@CLAIMS.add(
    "V",
    "Figure 3 shows a steadier error for KL-Mat on MovieLens 1M.",
    stated="only a small spread",
    rule=_STEADIER,
    evidence=[_FIG3, _ROUNDS],
)
def figure3_steadier(figure: Table, rounds: Table) -> Finding:
    return _steadier(figure, rounds, "mae")


@CLAIMS.add(
    "V",
    "Figure 4 shows a steadier Matthew effect for KL-Mat.",
    stated="more stable",
    rule=_STEADIER,
    evidence=[_FIG4, _ROUNDS],
)
def figure4_steadier(figure: Table, rounds: Table) -> Finding:
    return _steadier(figure, rounds, "matthew")


@CLAIMS.add(
    "Abstract, VI",
    "KL-Mat's error is more robust than vanilla matrix factorisation's.",
    stated="much lower variance",
    rule="Trained alike, on each data set the standard deviation of KL-Mat's error over seeds, at "
    "some stable beta, is less than half the baseline's.",
    evidence=[_FIG1, _FIG3],
)
def lower_variance(small: Table, million: Table) -> Finding:
    ratios = []
    for table in small, million:
        rows = select(table, protocol="controlled", unstable=False)
        spread = curves(
            rows.groupby(["protocol", "method", "beta"]).value.std().reset_index(),
            "beta",
            "value",
            protocol="controlled",
        )
        ratios.append((spread.klmat / spread.vanilla_mf).min())
    return Finding(
        "at best {:.2f} (small) and {:.2f} (1M) times the baseline's".format(*ratios),
        [ratio < 0.5 for ratio in ratios],
    )


@CLAIMS.add(
    "V",
    "In Figure 1, KL-Mat has the higher error over part of the x axis.",
    stated="in some sub-interval",
    rule="Under the published protocol, it is higher at some points and lower at others.",
    evidence=[_FIG1],
)
def sometimes_worse(figure: Table) -> Finding:
    wide = _published(figure)
    share = (wide.klmat > wide.vanilla_mf).mean()
    return Finding(f"higher at {share:.0%} of points, over all seeds", [0 < share < 1])


@CLAIMS.add(
    "VI",
    "In the figures, KL-Mat is less accurate than vanilla matrix factorisation.",
    stated="inferior",
    rule="Under the published protocol, on each data set its mean error is higher.",
    evidence=[_FIG1, _FIG3, _ROUNDS],
)
def less_accurate(small: Table, million: Table, rounds: Table) -> Finding:
    a, b = _published(small).mean(), _published(million).mean()
    c, d = _variants(rounds, small, "mae"), _variants(rounds, million, "mae")
    return Finding(
        f"{a.klmat:.3f} against {a.vanilla_mf:.3f} (small); "
        f"{b.klmat:.3f} against {b.vanilla_mf:.3f} (1M)",
        [means.klmat > means.vanilla_mf for means in (a, b)],
        f"KL-Mat with no training gives {c.klmat_untrained:.3f} and {d.klmat_untrained:.3f}, and a "
        f"constant prediction {c.constant:.3f} and {d.constant:.3f}.",
    )


@CLAIMS.add(
    "V",
    "KL-Mat trades accuracy for fairness.",
    stated="there is a trade-off",
    rule="Trained alike, on each data set some stable beta both raises the error and lowers "
    "Gini by 0.02.",
    evidence=[_FIG1, _FIG2, _FIG3, _FIG4, "controls/exposure_kl"],
)
def trade_off(
    mae_small: Table, small: Table, mae_1m: Table, million: Table, ours: Table
) -> Finding:
    changes = []
    for errors, exposures in (mae_small, small), (mae_1m, million):
        mae, gini = _controlled(errors), _controlled(exposures, "gini")
        changes.append((mae.klmat - mae.vanilla_mf, gini.klmat - gini.vanilla_mf))
    path = select(ours, method="exposure_kl", dataset="movielens").groupby("strength")
    start, end = (path[["gini", "mae"]].mean().iloc[at] for at in (0, -1))
    return Finding(
        "at the largest stable beta, error and Gini change by "
        + " and ".join(f"{mae.iloc[-1]:+.4f}, {gini.iloc[-1]:+.4f}" for mae, gini in changes)
        + " (small, then 1M)",
        [((mae > 0) & (gini <= -0.02)).any() for mae, gini in changes],
        f"Penalising exposure itself (our exposure-KL) takes Gini on 1M from {start.gini:.3f} to "
        f"{end.gini:.3f}, and the error from {start.mae:.3f} to {end.mae:.3f}.",
    )


@CLAIMS.add(
    "V",
    "KL-Mat performs better on MovieLens 1M than on MovieLens small.",
    stated="better on 1M",
    rule="Its mean error is lower on 1M under (1) the published and (2) the controlled protocol.",
    evidence=[_FIG1, _FIG3],
)
def better_on_1m(small: Table, million: Table) -> Finding:
    pairs = [[view(t).klmat.mean() for t in (million, small)] for view in (_published, _controlled)]
    return Finding(
        "error {:.3f} on 1M against {:.3f} (published); {:.3f} against {:.3f} (controlled)".format(
            *pairs[0], *pairs[1]
        ),
        [on_million < on_small for on_million, on_small in pairs],
    )


@CLAIMS.add(
    "IV",
    "The Degree of Matthew Effect measures how unfair the output is.",
    stated="it estimates the exponent of the popularity distribution",
    rule="For each catalogue size, it changes when the skew of the exposures does.",
    evidence=["controls/matthew_skew"],
)
def matthew_measures_skew(table: Table) -> Finding:
    ranges = table.groupby("items").matthew.agg(lambda values: values.max() - values.min())
    return Finding(
        f"it changes by {ranges.max():g} while Gini goes from "
        f"{abs(table.gini.min()):.2f} to {table.gini.max():.2f}",
        list(ranges > 1e-6),
        "The formula uses only ranks. With distinct ranks, as in the author's code, it is a "
        "function of the number of items shown.",
    )


@CLAIMS.add(
    "V",
    "The data sets have the stated numbers of users and items.",
    stated="610 × 9724 and 6040 × 3706",
    rule="Each size is as stated.",
    evidence=["controls/sizes"],
)
def data_sizes(sizes: Table) -> Finding:
    small, million = (
        tuple(select(sizes, dataset=dataset, reading="whole")[["users", "items"]].iloc[0])
        for dataset in ("movielens_small", "movielens")
    )
    return Finding(
        "{} × {} and {} × {}".format(*small, *million),
        [small == (610, 9724), million == (6040, 3706)],
    )
