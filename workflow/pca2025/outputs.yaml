# What this study builds in figures/. docs/architecture.md explains the keys.
title: Item-Weighted PCA, 2025 version
short: PCA 2025, its code
about: >-
  The version published at FAccT 2025 has larger matrices, an objective without signs, and held-out
  top-N lists. We could not read its body, and have seen only its Figure 1. For the other figures we
  follow the protocol in the authors' code, and do not claim their published values. Its Figure 5 is
  Figure 6 of the 2023 version. LightGCN, one of its baselines, is left out.
datasets: [lastfm, movielens]
claims: [claims]
targets:
  pca2025: [pca2025/]

tables:
  pca2025/splits:
  pca2025/fig1a_item_error: {within: {error: 1.0e-6}}
  pca2025/fig1b_half_rank:
  pca2025/fig1c_diagonal: {within: {diagonal: 1.0e-6}}
  pca2025/fig2_specialization: {within: {value: 1.0e-6}}
  pca2025/fig3_in_sample: &exact {within: {value: 0.0005}}
  pca2025/fig4_held_out: *exact
  pca2025/fig6_all_metrics: *exact
  pca2025/fig7_weighted_mf:
    within:
      value:
        method: {column_normalized: 0.0005, column_normalized_scaled_back: 0.0005,
                 item_weighted: 0.0005, item_weighted_normalized: 0.0005, weighted_mf: 0.002}
  pca2025/fig8_gamma: *exact
  pca2025/baselines: {within: {ndcg: 0.002, recall: 0.002, precision: 0.002, mrr_sum: 0.002}}
  pca2025/leads: {within: {lead: 0.0005, lead_low: 0.0005, lead_high: 0.0005}}
  pca2025/best_scoring:
    within: {ndcg: 0.0005, rival_ndcg: 0.0005, lead: 0.0005, lead_low: 0.0005, lead_high: 0.0005}
  pca2025/shuffled: *exact
  pca2025/published_points:
    points_of: the 2025 version's Figure 1 and splits
    real_data_only: true
    within: {value: 1.0e-5, deviation: 1.0e-5}

figures:
  pca2025/fig1_mechanisms:
    rules: [pca2025_mechanisms]
    plot: plots.mechanisms
    number: 1
    points: pca2025/published_points
    tables: [pca2025/fig1a_item_error, pca2025/fig1b_half_rank, pca2025/fig1c_diagonal]
    title: "2025 Figure 1: two ways in which PCA is unfair to items"
    caption: >-
      The earlier Figure 1 on a larger matrix of LastFM. (A) The share of an artist's data that
      vanilla PCA fails to rebuild. (B) The rank at which that error first falls below a half; the
      bars are the authors' means for the most popular tenth and for the rest. (C) How much the
      artists of each popularity group are predicted from themselves.
    result: >-
      Both mechanisms appear on the larger matrix. {{ rows("pca2025/published_points").matches.sum()
      }} of the {{ rows("pca2025/published_points") | length }} values in the authors' stored output
      match.
  pca2025/fig2_specialization:
    rules: [pca2025_in_sample]
    plot: plots.by_rank
    number: 2
    title: "2025 Figure 2: specialisation"
    caption: >-
      The diagonal of the projection P says how much an item is predicted from itself. Specialisation
      is the mean of its largest tenth, and lower is better. The other panels give its mean in each
      popularity group. Normalized PCA is this version's name for column-normalized PCA. We follow the
      authors' code, and have not seen their figure.
    result: >-
      On LastFM at rank 100, Item-Weighted PCA's {{ at("pca2025/fig2_specialization",
      dataset="lastfm", method="item_weighted", metric="specialization", rank=100).value | f(".2f")
      }} lies between vanilla PCA's {{ at("pca2025/fig2_specialization", dataset="lastfm",
      method="vanilla", metric="specialization", rank=100).value | f(".2f") }} and the normalised
      baseline's {{ at("pca2025/fig2_specialization", dataset="lastfm", method="column_normalized",
      metric="specialization", rank=100).value | f(".2f") }}.
  pca2025/fig3_in_sample:
    rules: [pca2025_in_sample]
    plot: plots.in_sample
    number: 3
    title: "2025 Figure 3: item precision and Item AUC"
    caption: >-
      How well the other items predict who has an item, on the data that was fitted, for all items and
      for the least popular. Item precision is the share of an item's best-scored users who have it.
      Item AUC is the chance that a user who has it is scored above one who does not. Higher is better
      in both. We follow the authors' code, and have not seen their figure.
    result: >-
      On LastFM at rank 30 the normalised baseline has the higher Item AUC: {{
      at("pca2025/fig3_in_sample", dataset="lastfm", method="column_normalized", group="all",
      metric="item_auc", rank=30).value | f }} against {{ at("pca2025/fig3_in_sample",
      dataset="lastfm", method="item_weighted", group="all", metric="item_auc", rank=30).value | f
      }}.
  pca2025/fig4_held_out:
    rules: [pca2025_lists]
    plot: plots.by_rank
    number: 4
    title: "2025 Figure 4: held-out lists"
    caption: >-
      A part of each user's items is held out, and each method lists the items that it expects.
      Precision is the share of a list that is right. NDCG also rewards right items for standing high
      in the list. Normalized PCA scales each item's column to the same length, and the authors leave
      its scores on that scale. The dashed lines are ours: its scores scaled back to the data's units,
      and Item-Weighted PCA scoring those same normalized columns. We follow the authors' code, and
      have not seen their figure.
    result: >-
      {% set best = rows("pca2025/best_scoring").set_index("dataset") %} With each method at its best
      rank on the test set, Item-Weighted PCA beats both baselines in NDCG, as the authors score them.
      The scaling
      matters, so we also give it and Normalized PCA the best of the same three scalings. It then trails
      on LastFM, with an NDCG of {{ best.ndcg.lastfm | f }} against {{ best.rival_ndcg.lastfm | f }},
      and leads narrowly on MovieLens, with {{ best.ndcg.movielens | f }} against {{
      best.rival_ndcg.movielens | f }}.
  pca2025/fig6_all_metrics:
    rules: [pca2025_lists]
    plot: plots.by_rank
    number: 6
    title: "2025 Figure 6: all four measures of the lists"
    caption: >-
      The lists of Figure 4, with two more measures. Recall is the share of a user's held-out items
      that the list finds. The authors' "MRR" adds up one over the position of each right item. Higher
      is better in all. We follow the authors' code, and have not seen their figure.
    result: >-
      On LastFM, the best recall is {{ rows("pca2025/fig6_all_metrics", dataset="lastfm",
      method="item_weighted", metric="recall").value.max() | f }} for Item-Weighted PCA and {{
      rows("pca2025/fig6_all_metrics", dataset="lastfm", method="column_normalized",
      metric="recall").value.max() | f }} for the normalised baseline as the authors score it.
  pca2025/fig7_weighted_mf:
    rules: [pca2025_lists, pca2025_weighted_mf]
    plot: plots.by_rank
    number: 7
    title: "2025 Figure 7: beside weighted matrix factorisation"
    caption: >-
      The lists of Figure 6, beside weighted matrix factorisation (MF), a standard recommender, which
      we run at the lower ranks. The authors also run the neural method LightGCN on MovieLens, which
      we leave out. We follow the authors' code, and have not seen their figure.
    result: >-
      Weighted MF leads Item-Weighted PCA on LastFM, {{ at("pca2025/baselines", dataset="lastfm",
      method="weighted_mf", best_on_test=True).ndcg | f }} against {{ at("pca2025/baselines",
      dataset="lastfm", method="item_weighted", best_on_test=True).ndcg | f }} in NDCG, and trails
      on MovieLens, {{ at("pca2025/baselines", dataset="movielens", method="weighted_mf",
      best_on_test=True).ndcg | f }} against {{ at("pca2025/baselines", dataset="movielens",
      method="item_weighted", best_on_test=True).ndcg | f }}.
  pca2025/fig8_gamma:
    rules: [pca2025_gamma]
    plot: plots.by_gamma
    number: 8
    title: "2025 Figure 8: the exponent of the weights"
    caption: >-
      Item-Weighted PCA weights each item by its popularity to the power γ, and at γ = 0 it is vanilla
      PCA. Recall is the share of a user's held-out items that the list finds. Item AUC is measured on
      the fitted data, and here an item may help to predict itself. The level lines are the baselines.
      We follow the authors' code, and have not seen their figure.
    result: >-
      {% set peaks = rows("pca2025/fig8_gamma", method="item_weighted",
      metric="recall").sort_values("value").groupby("dataset").gamma.last() %} Recall peaks inside
      the range, at γ = {{ peaks.lastfm | f("g") }} on LastFM and {{
      peaks.movielens | f("g") }} on MovieLens. Item AUC is below the normalised baseline's at every γ.
  pca2025/shuffled:
    rules: [pca2025_shuffled]
    plot: plots.shuffled
    tables: [pca2025/shuffled, pca2025/fig3_in_sample]
    title: "2025 control: shuffled columns"
    caption: >-
      Figure 3 after each item's data is shuffled among the users, so that no item says anything about
      another. A true predictor could then do no better than chance (the grey line). The dotted lines
      are Figure 3 itself.
    result: >-
      With nothing to learn, Item-Weighted PCA's Item AUC on LastFM at rank 700 is {{
      at("pca2025/shuffled", dataset="lastfm", method="item_weighted", group="all",
      metric="item_auc", rank=700).value | f(".2f") }}, nearly as high as on the real data.
