"""The KL-Mat paper's claims.

A claim is seen, or not, under the `published` protocol, which is the paper's own experiment. Its
control takes the training away, or trains both methods alike under the `controlled` protocol.
"""

import pandas as pd
from scipy import stats

from itemfair.studies.claim import Claims, Finding, Table, below, select

CLAIMS = Claims()
_FIG1, _FIG2 = "klmat/fig1_mae_small", "klmat/fig2_matthew_small"
_FIG3, _FIG4 = "klmat/fig3_mae_1m", "klmat/fig4_matthew_1m"
_ROUNDS = "controls/rounds"


def _published(table: Table) -> Table:
    """Return each method's value, by seed and x."""
    rows = select(table, protocol="published")
    return rows.pivot(index=["seed", "beta"], columns="method", values="value")


def _by_seed(table: Table) -> Table:
    """Return each method's mean along the x axis, for each seed."""
    return _published(table).groupby("seed").mean()


def _controlled(table: Table, measure: str = "value") -> tuple[Table, pd.Series]:
    """Return KL-Mat's values as seeds × stable betas, and the baseline's for each seed."""
    rows = select(table, protocol="controlled", unstable=False)
    wide = rows.pivot(index="seed", columns=["method", "beta"], values=measure)
    return wide.klmat, wide.vanilla_mf.iloc[:, 0]


def _lowered(by_beta: Table, baseline: pd.Series) -> pd.Series:
    return by_beta.apply(below, args=[baseline])


def _variants(rounds: Table, figure: Table, measure: str) -> pd.Series:
    return select(rounds, dataset=figure.dataset.iloc[0]).set_index("method")[measure]


def _smaller(seeds: Table, control: pd.Series, form: str, what: str = "") -> Finding:
    """Judge whether KL-Mat's values are nearer 0, and whether its training is why."""
    sizes, means = seeds.abs(), seeds.mean()
    return Finding(
        f"{what}{means.klmat:{form}} against the baseline's {means.vanilla_mf:{form}}",
        [below(sizes.klmat, sizes.vanilla_mf)],
        f"KL-Mat with no training gives {control.klmat_untrained:{form}}, and the baseline with as "
        f"many rounds {control.vanilla_mf_equal_rounds:{form}}.",
        [below(sizes.klmat - abs(control.klmat_untrained), 0 * sizes.klmat)],
    )


def _fairer(figure: Table, rounds: Table) -> Finding:
    return _smaller(_by_seed(figure), _variants(rounds, figure, "matthew"), ".5f")


def _steadier(figure: Table, rounds: Table, measure: str) -> Finding:
    spreads = _published(figure).groupby("seed").std()
    control = _variants(rounds, figure, f"{measure}_sd")
    return _smaller(spreads, control, ".2g", "a standard deviation of ")


@CLAIMS.add(
    "Abstract, VI",
    "KL-Mat gives much fairer results than vanilla matrix factorisation.",
    stated="by a large margin",
    rule="Under the published protocol, on each data set the interval over seeds of the Matthew "
    "effect's size is below the baseline's. Control: trained alike, on each data set some stable "
    "beta does that, or does so for Gini; for Gini, either of two other alphas may be used, among "
    "fits that predict better than a constant.",
    evidence=[_FIG2, _FIG4, "controls/penalty", "controls/active_penalty"],
    kind="main",
)
def much_fairer(small: Table, million: Table, penalty: Table, active: Table) -> Finding:
    seen, changes, acting, survives = [], [], [], []
    for table in small, million:
        seen.append(_by_seed(table))
        rows = select(active, dataset=table.dataset.iloc[0])
        sound = rows[~rows.groupby(["alpha", "beta"]).collapsed.transform("any")]
        wide = sound[sound.beta > 0].pivot(index="seed", columns=["alpha", "beta"], values="gini")
        gini, forced = _controlled(table, "gini"), (wide, select(rows, alpha="lasso", beta=0).gini)
        size = _controlled(table.assign(value=table.value.abs()))
        changes.append(gini[0].mean().min() - gini[1].mean())
        acting.append(forced[0].mean().min() - forced[1].mean())
        survives.append(any(_lowered(*pair).any() for pair in (gini, size, forced)))
    form = "{0.klmat:.4f} against {0.vanilla_mf:.4f} (small); "
    form += "{1.klmat:.4f} against {1.vanilla_mf:.4f} (1M)"
    both = "{:+z.4f} (small) and {:+z.4f} (1M)"
    return Finding(
        "a Matthew effect of " + form.format(*(seeds.mean() for seeds in seen)),
        [below(seeds.klmat.abs(), seeds.vanilla_mf.abs()) for seeds in seen],
        f"With both trained alike, Gini changes at best by {both.format(*changes)}. "
        f"The Lasso leaves alpha above 0 for {penalty.nonzero.min()} to {penalty.nonzero.max()} "
        f"users, so the penalty acts on at most {penalty.penalised.max():.1%} of steps, and on "
        f"at most {select(active, alpha='lasso').penalised.max():.1%} with the author's weaker "
        "Lasso. With that, or an alpha under which it nearly always acts, Gini changes at best by "
        f"{both.format(*acting)}, among fits that predict better than a constant.",
        survives,
    )


_UNTRAINED = " Control: it is also below that of KL-Mat with no training."
_FAIRER = (
    "Under the published protocol, the interval over seeds of KL-Mat's distance from 0 is below "
    "the baseline's." + _UNTRAINED
)
_STEADIER = (
    "Under the published protocol, the interval over seeds of KL-Mat's standard deviation along "
    "the x axis is below the baseline's." + _UNTRAINED
)


@CLAIMS.add(
    "V",
    "KL-Mat has a far better Matthew effect (as described of Figure 2).",
    stated="far superior",
    rule=_FAIRER,
    evidence=[_FIG2, _ROUNDS],
    kind="main",
)
def figure2_fairer(figure: Table, rounds: Table) -> Finding:
    return _fairer(figure, rounds)


@CLAIMS.add(
    "V",
    "KL-Mat has a better Matthew effect on MovieLens 1M (as described of Figure 4).",
    stated="superior",
    rule=_FAIRER,
    evidence=[_FIG4, _ROUNDS],
)
def figure4_fairer(figure: Table, rounds: Table) -> Finding:
    return _fairer(figure, rounds)


@CLAIMS.add(
    "V",
    "KL-Mat has a steadier error (as described of Figure 1).",
    stated="more robust",
    rule=_STEADIER,
    evidence=[_FIG1, _ROUNDS],
    kind="main",
)
def figure1_steadier(figure: Table, rounds: Table) -> Finding:
    return _steadier(figure, rounds, "mae")


@CLAIMS.add(
    "V",
    "KL-Mat has a steadier error on MovieLens 1M (as described of Figure 3).",
    stated="only a small spread",
    rule=_STEADIER,
    evidence=[_FIG3, _ROUNDS],
)
def figure3_steadier(figure: Table, rounds: Table) -> Finding:
    return _steadier(figure, rounds, "mae")


@CLAIMS.add(
    "V",
    "KL-Mat has a steadier Matthew effect (as described of Figure 4).",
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
    rule="Under the published protocol, on each data set the interval over seeds of its standard "
    "deviation along the x axis is below the baseline's. Control: trained alike, on each data set "
    "at some stable beta, the interval of the ratio of their variances over seeds is below 1.",
    evidence=[_FIG1, _FIG3],
)
def lower_variance(small: Table, million: Table) -> Finding:
    spreads = [_published(table).groupby("seed").std() for table in (small, million)]
    pairs = [_controlled(table) for table in (small, million)]
    ratios = [klmat.var().min() / baseline.var() for klmat, baseline in pairs]
    limits = [stats.f.ppf(0.025, len(baseline) - 1, len(baseline) - 1) for _, baseline in pairs]
    return Finding(
        "a variance {:.2f} (small) and {:.2f} (1M) times the baseline's".format(
            *((each.klmat**2).mean() / (each.vanilla_mf**2).mean() for each in spreads)
        ),
        [below(each.klmat, each.vanilla_mf) for each in spreads],
        "Trained alike, its variance over seeds is at best {:.1f} and {:.1f} times the "
        "baseline's.".format(*ratios),
        [ratio < limit for ratio, limit in zip(ratios, limits, strict=True)],
    )


@CLAIMS.add(
    "V",
    "KL-Mat has the higher error over part of the x axis (as described of Figure 1).",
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
    "KL-Mat is less accurate than vanilla matrix factorisation.",
    stated="inferior",
    rule="Under the published protocol, on each data set the interval over seeds of its "
    "error is above the baseline's. Otherwise it is inconclusive, unless on one it is below.",
    evidence=[_FIG1, _FIG3, _ROUNDS],
)
def less_accurate(small: Table, million: Table, rounds: Table) -> Finding:
    seeds = [_by_seed(table) for table in (small, million)]
    a, b = (each.mean() for each in seeds)
    higher = [below(each.vanilla_mf, each.klmat) for each in seeds]
    one, two = ("clearly higher" if each else "not clearly higher" for each in higher)
    c, d = _variants(rounds, small, "mae"), _variants(rounds, million, "mae")
    return Finding(
        f"an error of {a.klmat:.3f} against {a.vanilla_mf:.3f} (small, {one}); "
        f"{b.klmat:.3f} against {b.vanilla_mf:.3f} (1M, {two})",
        higher,
        f"KL-Mat with no training gives {c.klmat_untrained:.3f} and {d.klmat_untrained:.3f}, and a "
        f"constant prediction {c.constant:.3f} and {d.constant:.3f}.",
        undecided=not any(below(each.klmat, each.vanilla_mf) for each in seeds),
    )


@CLAIMS.add(
    "V",
    "KL-Mat trades accuracy for fairness.",
    stated="there is a trade-off",
    rule="Under the published protocol on MovieLens small, from which the paper draws it, the "
    "interval over seeds of (1) the Matthew effect's size is below the baseline's, and of (2) the "
    "error above it. It is inconclusive if (1) holds and the errors' intervals overlap. Control: "
    "trained alike, on each data set some stable beta both raises the error and puts Gini's "
    "interval below the baseline's.",
    evidence=[_FIG1, _FIG2, _FIG3, _FIG4],
)
def trade_off(mae_small: Table, small: Table, mae_1m: Table, million: Table) -> Finding:
    error, size = _by_seed(mae_small), _by_seed(small).abs()
    fairer = below(size.klmat, size.vanilla_mf)
    changes, traded = [], []
    for errors, exposures in (mae_small, small), (mae_1m, million):
        pairs = _controlled(errors), _controlled(exposures, "gini")
        mae, gini = (klmat.mean() - baseline.mean() for klmat, baseline in pairs)
        changes.append(f"{mae.iloc[-1]:+.3f} and {gini.iloc[-1]:+.3f}")
        traded.append(((mae > 0) & _lowered(*pairs[1])).any())
    return Finding(
        f"an error of {error.klmat.mean():.3f} against {error.vanilla_mf.mean():.3f}, for a "
        f"Matthew effect of size {size.klmat.mean():.4f} against {size.vanilla_mf.mean():.4f}",
        [fairer, below(error.vanilla_mf, error.klmat)],
        "Trained alike, at the largest stable beta, error and Gini change by {} (small), and by {} "
        "(1M).".format(*changes),
        traded,
        undecided=fairer and not below(error.klmat, error.vanilla_mf),
    )


@CLAIMS.add(
    "V",
    "KL-Mat performs better on MovieLens 1M than on MovieLens small.",
    stated="better on 1M",
    rule="Its error's interval over seeds is lower on 1M under (1) the published and (2) the "
    "controlled protocol.",
    evidence=[_FIG1, _FIG3],
)
def better_on_1m(small: Table, million: Table) -> Finding:
    published = [_by_seed(table).klmat for table in (million, small)]
    controlled = [_controlled(table)[0].mean(axis=1) for table in (million, small)]
    return Finding(
        "error {:.3f} on 1M against {:.3f} (published); {:.3f} against {:.3f} (controlled)".format(
            *(seeds.mean() for seeds in (*published, *controlled))
        ),
        [below(*published), below(*controlled)],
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
