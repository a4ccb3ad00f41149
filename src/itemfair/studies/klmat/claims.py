"""The KL-Mat paper's claims.

A claim is seen, or not, under the `published` protocol, which is the paper's own experiment. Its
control takes the training away, or trains both methods alike under the `controlled` protocol.
"""

import pandas as pd
from scipy import stats

from itemfair.metrics.intervals import unpaired_interval
from itemfair.studies.claim import Claims, Table, below, each_dataset, on_each, select
from itemfair.studies.finding import Finding, under

CLAIMS = Claims()
_FIG1, _FIG2 = "klmat/fig1_mae_small", "klmat/fig2_matthew_small"
_FIG3, _FIG4 = "klmat/fig3_mae_1m", "klmat/fig4_matthew_1m"
_OTHER_ALPHAS = "Gini with other alphas"
_ERRORS, _EFFECTS, _ROUNDS = f"{_FIG1} {_FIG3}", f"{_FIG2} {_FIG4}", "controls/rounds"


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
    return pd.Series({beta: below(seeds, baseline) for beta, seeds in by_beta.items()}, dtype=bool)


def _variants(rounds: Table, figure: Table, measure: str) -> pd.Series:
    return select(rounds, dataset=figure.dataset.iloc[0]).set_index("method")[measure]


def _smaller(seeds: Table, control: pd.Series, form: str, what: str = "") -> Finding:
    """Judge whether KL-Mat's values are nearer 0, and whether its training is why."""
    sizes, means = seeds.abs(), seeds.mean()
    return Finding(
        f"{what}{means.klmat:{form}} against the baseline's {means.vanilla_mf:{form}}",
        below(sizes.klmat, sizes.vanilla_mf),
        f"KL-Mat with no training gives {control.klmat_untrained:{form}}, and the baseline with as "
        f"many rounds {control.vanilla_mf_equal_rounds:{form}}.",
        below(sizes.klmat - abs(control.klmat_untrained), 0 * sizes.klmat),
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
    "beta does that; some does so for Gini; and so does some with either of two other alphas, "
    "among fits that predict better than a constant.",
    evidence=[_EFFECTS, "controls/penalty", "controls/active_penalty"],
    kind="main",
    general=True,
)
def much_fairer(effects: Table, penalty: Table, active: Table) -> Finding:
    def trials(rows: Table) -> dict[str, tuple[Table, pd.Series]]:
        own = select(active, dataset=rows.dataset.iloc[0])
        sound = own[~own.groupby(["alpha", "beta"]).collapsed.transform("any") & (own.beta > 0)]
        forced = sound.pivot(index="seed", columns=["alpha", "beta"], values="gini")
        return {
            "Matthew effect": _controlled(rows.assign(value=rows.value.abs())),
            "Gini": _controlled(rows, "gini"),
            _OTHER_ALPHAS: (forced, select(own, alpha="lasso", beta=0).gini),
        }

    def best_change(measure: str) -> str:
        changes = {
            t: each[measure][0].mean().min() - each[measure][1].mean() for t, each in tried.items()
        }
        return on_each(
            changes,
            lambda change: "not known, as all collapse," if pd.isna(change) else f"{change:+z.4f}",
        )

    seen, tried = each_dataset(effects, _by_seed), each_dataset(effects, trials)
    return Finding(
        on_each(
            seen,
            lambda s: f"a Matthew effect of {s.klmat.mean():.4f} against {s.vanilla_mf.mean():.4f}",
        ),
        under("data set", {t: below(s.klmat.abs(), s.vanilla_mf.abs()) for t, s in seen.items()}),
        f"With both trained alike, the best change of Gini is {best_change('Gini')}. "
        f"The Lasso leaves alpha above 0 for {penalty.nonzero.min()} to {penalty.nonzero.max()} "
        f"users, so the penalty acts on at most {penalty.penalised.max():.1%} of steps, and on "
        f"at most {select(active, alpha='lasso').penalised.max():.1%} with the author's weaker "
        "Lasso. With that, or an alpha under which it nearly always acts, the best change among "
        f"fits that predict better than a constant is {best_change(_OTHER_ALPHAS)}.",
        under(
            ["data set", "measure"],
            {(t, m): _lowered(*pair).any() for t in tried for m, pair in tried[t].items()},
        ),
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
    general="KL-Mat has a far better Matthew effect.",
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
    general="KL-Mat has a steadier error.",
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
    general="KL-Mat has a steadier Matthew effect.",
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
    evidence=[_ERRORS],
    general=True,
)
def lower_variance(errors: Table) -> Finding:
    def variance_ratio(rows: Table) -> tuple[float, float]:
        klmat, baseline = _controlled(rows)
        freedom = len(baseline) - 1
        return klmat.var().min() / baseline.var(), stats.f.ppf(0.025, freedom, freedom)

    spreads = each_dataset(errors, lambda rows: _published(rows).groupby("seed").std())
    seen = {t: (each.klmat**2).mean() / (each.vanilla_mf**2).mean() for t, each in spreads.items()}
    alike = each_dataset(errors, variance_ratio)
    return Finding(
        on_each(seen, "a variance {:.2f} times the baseline's".format),
        under("data set", {t: below(each.klmat, each.vanilla_mf) for t, each in spreads.items()}),
        "Trained alike, its variance over seeds is at best "
        + on_each(alike, lambda pair: f"{pair[0]:.1f} times the baseline's")
        + ".",
        under("data set", {title: ratio < limit for title, (ratio, limit) in alike.items()}),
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
    return Finding(f"higher at {share:.0%} of points, over all seeds", 0 < share < 1)


@CLAIMS.add(
    "VI",
    "KL-Mat is less accurate than vanilla matrix factorisation.",
    stated="inferior",
    rule="Under the published protocol, on each data set the interval over seeds of its "
    "error is above the baseline's. Otherwise it is inconclusive, unless on one it is below.",
    evidence=[_ERRORS, _ROUNDS],
    general=True,
)
def less_accurate(errors: Table, rounds: Table) -> Finding:
    def compared(seeds: Table) -> str:
        clearly = "clearly" if below(seeds.vanilla_mf, seeds.klmat) else "not clearly"
        ours, baseline = seeds.klmat.mean(), seeds.vanilla_mf.mean()
        return f"an error of {ours:.3f} against {baseline:.3f}, {clearly} higher"

    seeds = each_dataset(errors, _by_seed)
    trivial = each_dataset(rounds, lambda rows: rows.set_index("method").mae)
    return Finding(
        on_each(seeds, compared),
        under("data set", {t: below(each.vanilla_mf, each.klmat) for t, each in seeds.items()}),
        "KL-Mat with no training, and a constant prediction, have errors of "
        + on_each(trivial, lambda mae: f"{mae.klmat_untrained:.3f} and {mae.constant:.3f}")
        + ".",
        undecided=not any(below(each.klmat, each.vanilla_mf) for each in seeds.values()),
    )


@CLAIMS.add(
    "V",
    "KL-Mat trades accuracy for fairness.",
    stated="there is a trade-off",
    rule="Under the published protocol, the interval over seeds of (1) the Matthew effect's size "
    "is below the baseline's, and of (2) the error above it. It is inconclusive if (1) holds and "
    "the errors' intervals overlap. Control: trained alike, some stable beta both raises the error "
    "and puts Gini's interval below the baseline's.",
    evidence=[_FIG1, _FIG2],
    general=True,
)
def trade_off(errors: Table, effects: Table) -> Finding:
    error, size = _by_seed(errors), _by_seed(effects).abs()
    fairer = below(size.klmat, size.vanilla_mf)
    pairs = _controlled(errors), _controlled(effects, "gini")
    mae, gini = (klmat.mean() - baseline.mean() for klmat, baseline in pairs)
    return Finding(
        f"an error of {error.klmat.mean():.3f} against {error.vanilla_mf.mean():.3f}, for a "
        f"Matthew effect of size {size.klmat.mean():.4f} against {size.vanilla_mf.mean():.4f}",
        under("part", {"fairer": fairer, "less accurate": below(error.vanilla_mf, error.klmat)}),
        f"Trained alike, at the largest stable beta, error and Gini change by {mae.iloc[-1]:+.3f} "
        f"and {gini.iloc[-1]:+.3f}.",
        ((mae > 0) & _lowered(*pairs[1])).any(),
        undecided=fairer and not below(error.klmat, error.vanilla_mf),
    )


@CLAIMS.add(
    "V",
    "KL-Mat performs better on MovieLens 1M than on MovieLens small.",
    stated="better on 1M",
    rule="Errors on two data sets cannot be compared, so take KL-Mat's error less its baseline's. "
    "Under the published protocol, the interval over seeds of that excess on 1M, less that on "
    "small, is below 0. It is inconclusive if it holds 0. Control: the same when trained alike, "
    "on average over the stable betas.",
    evidence=[_FIG1, _FIG3],
)
def better_on_1m(small: Table, million: Table) -> Finding:
    def compared(excesses: list[pd.Series]) -> tuple[str, float, float]:
        gap, low, high = unpaired_interval(*(each.to_numpy() for each in excesses))
        return (
            "{:+.4f} on 1M and {:+.4f} on small".format(*(each.mean() for each in excesses))
            + f", a difference of {gap:+.4f} (95%: {low:+.4f} to {high:+.4f})",
            low,
            high,
        )

    seeds, alike = map(_by_seed, (million, small)), map(_controlled, (million, small))
    published, low, high = compared([each.klmat - each.vanilla_mf for each in seeds])
    controlled, _, most = compared([klmat.mean(axis=1) - baseline for klmat, baseline in alike])
    return Finding(
        f"its error exceeds the baseline's by {published}",
        high < 0,
        f"Trained alike, it exceeds it by {controlled}.",
        most < 0,
        undecided=low <= 0,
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
        under("items", ranges > 1e-6),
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
        under("data set", {"small": small == (610, 9724), "1M": million == (6040, 3706)}),
    )
