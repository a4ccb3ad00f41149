# What this study builds in figures/. docs/architecture.md explains the keys.
# A user's file gets the same tables, and each figure that names its `paper`.
title: Item-Weighted PCA on other data
about: >-
  The PCA paper's experiments on six public data sets, each cut to about the size of its matrices.
optional: true
datasets: [lastfm, movielens, movielens_small, gowalla, yelp2018, online_retail]
targets:
  other_data: [other_data/]

tables:
  other_data/claims:
  other_data/leads:
    within: {lead: 0.0005, lead_low: 0.0005, lead_high: 0.0005, baseline_auc: 0.0005}
  other_data/skew:
  other_data/pca/fig1a_item_error: {within: {error: 1.0e-6}}
  other_data/pca/fig1b_half_rank:
  other_data/pca/fig1c_diagonal: &diagonal {within: {diagonal: 1.0e-6}}
  other_data/pca/fig2_specialization: *diagonal
  other_data/pca/fig3_auc: &auc {within: {auc: 0.0005}}
  other_data/pca/fig4_auc_by_popularity: *auc
  other_data/pca/fig5_missing_data: &thinned {within: {auc: 0.003, auc_min: 0.003, auc_max: 0.003}}
  other_data/pca/fig7_missing_data_by_rank: *thinned
  other_data/controls/shuffled: &paired
    within: {auc: 0.0005, auc_low: 0.0005, auc_high: 0.0005,
             lead: 0.0005, lead_low: 0.0005, lead_high: 0.0005}
  other_data/controls/held_out: *paired
  other_data/controls/held_out_groups: *paired
  other_data/controls/best_rank: *paired
  other_data/controls/weights: *paired
  other_data/controls/mean_leads: *paired
  other_data/controls/signs: *paired
  other_data/controls/held_out_half_rank: {within: {top_fifth: 0.1, rest: 0.1}}

figures:
  other_data/leads:
    rules: [leads]
    paper: pca
    plot: plots.specification_curve
    title: "Specification curve: the lead under every combination of choices"
    caption: >-
      Each dot is Item-Weighted PCA's Item AUC less a baseline's, under one combination of the
      choices that are marked below it. Lines are 95% intervals, over the items, the shuffles or
      the splits of the users. "Ahead" and "behind" count the intervals that lie wholly on one side
      of 0. The fixed ranks are 50 to 250, and less for fewer items. The best ranks are each
      method's own choice on validation users. The baseline, and who is scored, change the
      question, so each has panels of its own. At γ = 0 the method has no weights. On binary input,
      that and vanilla PCA on signs are vanilla PCA itself, and such repeats are counted here.
    result: >-
      {% set fresh = rows("other_data/leads", users="held_out", baseline="vanilla") %} On held-out
      users, the lead over vanilla PCA runs from {{ fresh.lead.min() | f }} to {{ fresh.lead.max() |
      f }}.
  other_data/leads_held_out:
    rules: [leads]
    plot: plots.held_out_curve
    tables: [other_data/leads]
    title: The specification curve on held-out users
    caption: The bottom row of the specification curve, without the combinations that repeat another.
  other_data/skew:
    rules: [leads]
    plot: plots.against_skew
    tables: [other_data/skew, other_data/leads]
    title: The lead against the skew of popularity and of values
    caption: >-
      Each mark is one matrix, with its values as they are, scored on held-out users. Gini is 0 if
      all items have as many users, or all entries the same size, and nears 1 as a few take all.
      Lines are 95% intervals over splits of the users.
  other_data/pca/fig1_mechanisms:
    rules: [evaluate]
    <<: &repeated {paper: pca, in_article: false}
    plot: pca.plots.mechanisms_of_each
    tables:
      [other_data/pca/fig1a_item_error, other_data/pca/fig1b_half_rank, other_data/pca/fig1c_diagonal]
    title: "PCA Figure 1: two ways in which PCA is unfair to items"
    caption: >-
      Vanilla PCA, by the number r of components that it keeps. (A) The share of an item's data that
      it fails to rebuild, for the items whose error falls most at some ranks, and for all. (B) The
      rank at which that error first falls below a half, with a dot for each item. (C) The diagonal
      of its projection P, in three groups of items. Near one, an item is predicted from itself.
  other_data/pca/fig2_specialization:
    rules: [evaluate]
    <<: *repeated
    plot: pca.plots.specialization
    title: "PCA Figure 2: specialisation in single items"
    caption: >-
      The mean diagonal of P in each third of the items by popularity. The closer the groups, the
      less a method singles out popular items.
  other_data/pca/fig3_auc:
    rules: [evaluate]
    <<: *repeated
    plot: pca.plots.auc
    title: "PCA Figure 3: Item AUC"
    caption: >-
      An item's AUC is the chance that a user who likes it is scored above one who does not, from
      the other items alone; 0.5 is chance. Each method is scored on the users that it was fitted to.
  other_data/pca/fig4_auc_by_popularity:
    rules: [evaluate]
    <<: *repeated
    plot: pca.plots.auc_by_popularity
    title: "PCA Figure 4: Item AUC by popularity"
    caption: Figure 3 for the items with few, some and many users.
  other_data/pca/fig5_missing_data:
    rules: [missing_data]
    <<: *repeated
    plot: pca.plots.missing_data
    title: "PCA Figure 5: missing data"
    caption: >-
      Item AUC at one rank, when a random share α of the entries is dropped before fitting. The
      scoring still uses them all. Lines are one random choice, and bands span several.
  other_data/pca/fig7_missing_data_by_rank:
    rules: [missing_data]
    <<: *repeated
    plot: pca.plots.missing_data_by_rank
    title: "PCA Figure 7: missing data at every rank"
    caption: The experiment of Figure 5 at other ranks, averaged over α.
  other_data/controls/shuffled:
    rules: [pca_controls]
    <<: *repeated
    plot: pca.control_plots.paired
    title: "PCA control: shuffled columns"
    caption: >-
      Figure 3 after each item's data is shuffled among the users, so that a true predictor could do
      no better than chance. Below is Item-Weighted PCA's lead, in the colour of the method that it
      is over. Bands are 95% intervals over shuffles.
  other_data/controls/held_out:
    rules: [pca_controls]
    <<: *repeated
    plot: pca.control_plots.held_out
    title: "PCA control: held-out users"
    caption: >-
      Figure 3 when each method is fitted to some of the users, and scored on the others. Bands are
      95% intervals over random splits.
  other_data/controls/held_out_groups:
    rules: [pca_controls]
    <<: *repeated
    plot: pca.control_plots.held_out_groups
    title: "PCA control: held-out users, by popularity"
    caption: >-
      Each group's lead over vanilla PCA on held-out users, with 95% intervals. Above zero, it gains.
  other_data/controls/weights:
    rules: [pca_controls]
    <<: *repeated
    plot: pca.control_plots.weights
    title: "PCA control: without the weights"
    caption: >-
      At γ = 0 (dashed) all items weigh the same, so the gap from there to the solid orange line is
      what the weights add. On binary data, γ = 0 is vanilla PCA.
  other_data/controls/signs:
    rules: [pca_controls]
    <<: *repeated
    plot: pca.control_plots.paired
    title: "PCA control: binary data"
    caption: >-
      Figure 3 with each entry replaced by its sign. The dashed method is fitted on the signs, and
      the dotted ones also score from them. Bands are 95% intervals over items.

# The further figures of a user's file of ratings.
with_ratings:
  klmat/fig1_mae:
    paper: klmat
    plot: klmat.plots.mae
    title: "KL-Mat Figure 1: rating error"
    caption: >-
      How many stars a predicted rating is off, on average. Left is the author's experiment, whose x
      axis is the penalty's weight β for KL-Mat, but the size of a step for the baseline. Its lines
      are one seed. Right, both methods are trained alike, and lines are means. Bands span the seeds.
  klmat/fig2_matthew:
    paper: klmat
    plot: klmat.plots.matthew
    title: "KL-Mat Figure 2: Matthew effect"
    caption: >-
      The paper's measure of fairness, in the same two experiments; nearer zero is fairer. It depends
      only on how many items appear, so the legends add Gini (lower is more even) and coverage.
  controls/rounds:
    paper: klmat
    plot: klmat.control_plots.rounds
    tables: [controls/rounds, controls/penalty]
    title: "KL-Mat control: no training, equal rounds, a constant"
    caption: >-
      The author's experiment beside three changes to it: KL-Mat is not trained; the baseline gets as
      many rounds; every prediction is the median rating. At the right is the share of steps on which
      the penalty acts when both methods are trained alike.
  controls/active_penalty:
    paper: klmat
    plot: klmat.control_plots.active_penalty
    title: "KL-Mat control: a penalty that acts"
    caption: >-
      KL-Mat with α from the author's weaker Lasso, or so large that the penalty nearly always acts.
      β = 0 is the baseline, and lower is better in both rows. A cross marks a β at which training
      collapsed, and predicts ratings worse than a constant does.
