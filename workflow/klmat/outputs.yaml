# What this study builds in figures/. docs/architecture.md explains the keys.
title: KL-Mat
short: KL-Mat
about: >-
  Wang, "KL-Mat: Fair Recommender System via Information Geometry". The paper adds a penalty of weight
  β to matrix factorisation (MF), to spread recommendations evenly over the items. A regression called the
  Lasso gives each user a coefficient α in that penalty. The paper measures fairness by a Degree of
  Matthew Effect; we add Gini, where lower is more even. The author's code, our "published" protocol,
  gives KL-Mat many rounds of sampling and the baseline one. Our "controlled" protocol trains both alike.
datasets: [movielens_small, movielens]
claims: [claims]
published: published-points.csv
targets:
  klmat: [klmat/]
  paper: [klmat/]

tables:
  klmat/fig1_mae_small: &errors
    within: {value: {protocol: {published: 0.005, controlled: 0.007}}, skipped: 0.005}
    chaotic: &unstable
      rows: unstable
      column: value
      beyond: protocol == 'controlled' and method == 'klmat' and beta == 0
  klmat/fig2_matthew_small: &exposures
    within: {value: {protocol: {published: 0.0001, controlled: 0.0002}}}
    chaotic: *unstable
  klmat/fig3_mae_1m: *errors
  klmat/fig4_matthew_1m: *exposures
  klmat/published_points:
    points_of: the KL-Mat author's seeded program
    real_data_only: true
    within: &points {value: 1.0e-6, deviation: 1.0e-6}
  controls/untrained: {real_data_only: true, within: *points}
  controls/rounds:
    within: {mae: 0.005, mae_low: 0.005, mae_high: 0.005, mae_sd: 0.001, gini: 0, coverage: 0}
  controls/penalty: {within: {nonzero: 3, r_squared: 0.05, penalised: 0.005}}
  controls/active_penalty:
    within: {mae: 0.007, penalised: 0.005}
    chaotic: {rows: collapsed, column: mae, beyond: beta == 0}
  controls/matthew_skew: {within: {gini: 1.0e-9, coverage: 0}}

figures:
  klmat/fig1_mae_small:
    rules: [as_published, controlled]
    plot: plots.mae
    number: 1
    points: klmat/published_points
    options: {of: fig1}
    title: "KL-Mat Figure 1: rating error, MovieLens small"
    caption: >-
      How many stars a predicted rating is off, on average; lower is better. β is the weight of KL-Mat's
      penalty, and the baseline is plain matrix factorisation (MF). Left is the experiment of the
      author's program, which gives KL-Mat many rounds of sampling and the baseline one. Its x axis
      is β for KL-Mat, but the size of a training step for MF. Its lines take
      that program's very random draws. Right, both methods are trained alike, and lines are means.
      Bands span the seeds. An arrow gives a mean that is off the scale because training is unstable.
    result: >-
      Left, KL-Mat's error is steadier, with {{ claim.figure1_steadier.measured }}. Right, on a far
      narrower scale, the two are nearly the same while training is stable.
  klmat/fig2_matthew_small:
    rules: [as_published, controlled]
    plot: plots.matthew
    number: 2
    points: klmat/published_points
    options: {of: fig2}
    title: "KL-Mat Figure 2: Matthew effect, MovieLens small"
    caption: >-
      The paper's measure of fairness, in the two experiments of Figure 1. We read it as fairer when
      nearer zero. It depends only on how many items appear, so the legends add two usual measures, as
      means over the stable settings. Gini runs from 0, when all items appear equally often, to 1, when
      one takes all. Coverage is the share of the items that appear at all.
    result: >-
      Left, KL-Mat is nearer zero: {{ claim.figure2_fairer.measured }}. Right, it is not clearly fairer at any
      stable β.
  klmat/fig3_mae_1m:
    rules: [as_published, controlled]
    plot: plots.mae
    number: 3
    points: klmat/published_points
    options: {of: fig3}
    title: "KL-Mat Figure 3: rating error, MovieLens 1M"
    caption: >-
      Figure 1 on the larger data set; lower is better. Left is the experiment of the author's program.
      Right, both methods are trained alike. Bands span the seeds.
    result: >-
      Left, KL-Mat is again steadier, with {{ claim.figure3_steadier.measured }}. Right, on a far
      narrower scale, the two are nearly the same while training is stable.
  klmat/fig4_matthew_1m:
    rules: [as_published, controlled]
    plot: plots.matthew
    number: 4
    points: klmat/published_points
    options: {of: fig4}
    title: "KL-Mat Figure 4: Matthew effect, MovieLens 1M"
    caption: >-
      Figure 2 on the larger data set; nearer zero is fairer. Left is the experiment of the author's
      program. Right, both methods are trained alike. Bands span the seeds.
    result: >-
      Left, KL-Mat is again nearer zero: {{ claim.figure4_fairer.measured }}. Right, it is not clearly fairer at
      any stable β.
  controls/untrained:
    rules: [klmat_points]
    plot: control_plots.untrained
    real_data_only: true
    title: "KL-Mat control: the author's numbers with no training"
    caption: >-
      Grey dots are the values for KL-Mat that the author's program gives when it is seeded. The lines
      take the same random draws, but never train: they score the random starting vectors.
    result: >-
      {% set points = rows("controls/untrained") %} {{ points.matches.sum() }} of the {{ points | length
      }} values come out with no training, and the largest gap is {{
      points.deviation.abs().max() | f(".6f") }}. So KL-Mat's curves in the paper's experiment show no
      effect of training, nor of the penalty.
  controls/rounds:
    rules: [klmat_controls]
    plot: control_plots.rounds
    tables: [controls/rounds, controls/penalty]
    title: "KL-Mat control: no training, equal rounds, a constant"
    caption: >-
      The author's experiment, averaged over its x axis and our seeds, beside three changes to it:
      KL-Mat is not trained; the baseline gets as many rounds as KL-Mat; every prediction is one
      constant. Bars on the error are 95% intervals. At the right is the share of training steps on
      which KL-Mat's penalty acts when both methods are trained alike.
    result: >-
      The gap in fairness comes from the rounds. On MovieLens small, the Matthew effect is {{
      at("controls/rounds", method="klmat").matthew | f(".5f") }} for KL-Mat, {{ at("controls/rounds",
      method="klmat_untrained").matthew | f(".5f") }} with no training, and {{ at("controls/rounds",
      method="vanilla_mf_equal_rounds").matthew | f(".5f") }} for the baseline with equal rounds. The
      constant predicts ratings better than any of them.
  controls/active_penalty:
    rules: [active_penalty]
    plot: control_plots.active_penalty
    title: "KL-Mat control: a penalty that acts"
    caption: >-
      KL-Mat's penalty acts only on users with a large enough coefficient α, and a regression (the
      Lasso) sets nearly all of those to zero. Here α comes from the weaker Lasso of the author's program,
      which leaves the penalty as idle as ours does. Or it is one constant, so large that the penalty
      nearly always acts. β = 0 is the baseline, and lower
      is better in both rows. Lines are means, and bands span the seeds. A cross marks a β at which
      training collapsed: in some seed it predicts ratings worse than a constant does.
    result: >-
      {% set means = rows("controls/active_penalty", dataset="movielens_small",
      alpha="constant").groupby("beta")[["gini", "mae"]].mean() %} No β makes the lists clearly more
      even before training collapses. Until then, any clear effect of it makes them less even. On
      MovieLens small, from β = 0 to 70, Gini rises from {{ means.gini[0] | f(".2f") }} to {{
      means.gini[70] | f(".2f") }}, and the error from {{ means.mae[0] | f(".2f") }} to {{
      means.mae[70] | f(".2f") }}.
  controls/matthew_skew:
    rules: [known_skew]
    plot: control_plots.skew
    title: "KL-Mat control: the Matthew effect against known skew"
    caption: >-
      Generated counts of how often each item is shown, from even (left) to steeply skewed (right).
      The k-th item is shown in proportion to 1/k, raised to a power called the Zipf exponent.
      Every item is shown at least a little. A measure of fairness should tell these apart.
    result: >-
      The Degree of Matthew Effect does not: {{ claim.matthew_measures_skew.measured }}.
