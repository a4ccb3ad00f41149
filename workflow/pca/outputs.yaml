# What this study builds in figures/. docs/architecture.md explains the keys.
title: Item-Weighted PCA
short: PCA
about: >-
  Liu, Baek and Eliassi-Rad, "When Collaborative Filtering is not Collaborative: Unfairness of PCA for
  Recommendations". PCA recommends by scoring XP, where X holds the users' preferences and P is a
  projection of low rank. The paper argues that P ignores unpopular items and merely copies popular ones,
  and proposes to weight the items. Its metric, Item AUC, asks how well the other items predict who likes
  an item. Its baselines are vanilla PCA, and PCA after scaling each item's column to unit length. A
  "lead" is Item-Weighted PCA's AUC less another method's.
datasets: [lastfm, movielens]
claims: [result_claims, mechanism_claims, errata]
targets:
  pca: &paper [pca/, controls/published_curves.csv]
  paper: *paper
  checks: [checks/]

tables:
  pca/fig1a_item_error: {within: {error: 1.0e-6}}
  pca/fig1b_half_rank:
  pca/fig1c_diagonal: &diagonal {within: {diagonal: 1.0e-6}}
  pca/fig2_specialization: *diagonal
  pca/fig3_auc: &auc {within: {auc: 0.0005}}
  pca/fig4_auc_by_popularity: *auc
  pca/fig5_missing_data: &thinned {within: {auc: 0.003, auc_min: 0.003, auc_max: 0.003}}
  pca/fig6_singular_value:
  pca/fig7_missing_data_by_rank: *thinned
  controls/published_curves:
    points_of: the PCA paper's published figures
    real_data_only: true
    within: {deviation: 0.003, value: 0.003}
  controls/shuffled: &paired
    within: {auc: 0.0005, auc_low: 0.0005, auc_high: 0.0005,
             lead: 0.0005, lead_low: 0.0005, lead_high: 0.0005}
  controls/held_out: *paired
  controls/held_out_groups: *paired
  controls/best_rank: *paired
  controls/weights: *paired
  controls/signs: *paired
  controls/sensitivity: *paired
  controls/sizes:
  checks/sdp_agreement:
    within: {objective: 0.001, relative_gap: 0.0001, auc: 0.001, auc_eigh: 0.0005,
             rounding_distance: 0.05, distance: 0.05}
  checks/error_bound: {within: {mu: 1.0e-5, eigengap: 1.0e-5}}
  checks/theorem1_convergence:
  checks/theorem5_split:
  checks/theorems: {within: {least: 1.0e-5, most: 1.0e-5}}

figures:
  pca/fig1_mechanisms:
    plot: plots.mechanisms
    tables: [pca/fig1a_item_error, pca/fig1b_half_rank, pca/fig1c_diagonal]
    title: "PCA Figure 1: two ways in which PCA is unfair to items"
    caption: >-
      Vanilla PCA on LastFM. (A) The overall error falls smoothly with the rank, but an artist's own
      error stays high until a component reaches that artist. (B) The rank needed to halve an artist's
      error, against the artist's popularity. (C) The diagonal of the projection P. Near one, an artist
      is predicted from itself and not from similar artists.
    result: >-
      The most popular fifth of artists halve their error at far lower ranks than the rest: {{
      claim.popular_items_first.measured }}. Popular artists are soon predicted from themselves.
  pca/fig2_specialization:
    plot: plots.specialization
    title: "PCA Figure 2: specialisation in single items"
    caption: >-
      The mean diagonal of P in each popularity group, for Item-Weighted PCA (solid) and vanilla PCA
      (dashed). The closer the groups, the less the components single out popular items.
    result: >-
      Item-Weighted PCA narrows the gap between the groups' diagonals. {{
      claim.less_specialization.measured }}.
  pca/fig3_auc:
    plot: plots.auc
    title: "PCA Figure 3: Item AUC"
    caption: >-
      How well the other items predict who likes an item, averaged over items; higher is better.
      The projection is fitted on the same entries that it is scored against.
    result: >-
      Item-Weighted PCA's largest lead over vanilla PCA between ranks 50 and 250, by data set: {{
      claim.gain.measured }}.
  pca/fig4_auc_by_popularity:
    plot: plots.auc_by_popularity
    title: "PCA Figure 4: Item AUC by popularity"
    caption: Item AUC in each popularity group, for Item-Weighted PCA (solid) and vanilla PCA (dashed).
    result: >-
      On the fitted users every group gains, with {{ claim.every_group.measured }}.
  pca/fig5_missing_data:
    plot: plots.missing_data
    title: "PCA Figure 5: missing data"
    caption: >-
      Item AUC at one rank when a share alpha of the entries is dropped before fitting. Scores and
      labels use all entries. Lines are the authors' shuffle, and bands the range of all shuffles.
    result: >-
      On LastFM, Item-Weighted PCA is {{ claim.robust_on_lastfm.measured }}. On MovieLens,
      column-normalized PCA leads. Lines are the authors' shuffle, and bands span others.
  pca/fig6_singular_value:
    plot: plots.singular_value
    title: "PCA Figure 6: the growth that Theorem 1 assumes"
    caption: >-
      The smallest squared singular value of a random binary matrix against its number of rows, with
      the slope that theory predicts.
    result: >-
      Growth is linear, as Theorem 1 assumes. At the largest size: {{ claim.linear_growth.measured
      }}.
  pca/fig7_missing_data_by_rank:
    plot: plots.missing_data_by_rank
    title: "PCA Figure 7: missing data at every rank"
    caption: The Item AUC of Figure 5, averaged over alpha, against the rank.
    result: >-
      On LastFM, Item-Weighted PCA is {{ claim.robust_at_all_ranks.measured }}.
  controls/published_curves:
    plot: overlays.gaps
    real_data_only: true
    title: Every point of the PCA paper's figures
    caption: >-
      The gap from each published point to our value, as a share of its tolerance. The points are the
      vertices of the vector paths in the paper's PDF, scaled by the tick marks, and good to 0.0001.
    result: >-
      {{ rows("controls/published_curves").matches.sum() | f(",") }} of {{
      rows("controls/published_curves") | length | f(",") }} points match.
  controls/published_fig1:
    <<: &overlay
      plot: overlays.overlay
      real_data_only: true
      caption: Our curves, and as black dots every point that the paper plots.
    options: {of: fig1}
    tables: [controls/published_curves, pca/fig1a_item_error, pca/fig1b_half_rank, pca/fig1c_diagonal]
    title: PCA Figure 1 against the paper's
  controls/published_fig2:
    <<: *overlay
    options: {of: fig2}
    tables: [controls/published_curves, pca/fig2_specialization]
    title: PCA Figure 2 against the paper's
  controls/published_fig3:
    <<: *overlay
    options: {of: fig3}
    tables: [controls/published_curves, pca/fig3_auc]
    title: PCA Figure 3 against the paper's
  controls/published_fig4:
    <<: *overlay
    options: {of: fig4}
    tables: [controls/published_curves, pca/fig4_auc_by_popularity]
    title: PCA Figure 4 against the paper's
  controls/published_fig5:
    <<: *overlay
    options: {of: fig5}
    tables: [controls/published_curves, pca/fig5_missing_data]
    title: PCA Figure 5 against the paper's
  controls/published_fig6:
    <<: *overlay
    options: {of: fig6}
    tables: [controls/published_curves, pca/fig6_singular_value]
    title: PCA Figure 6 against the paper's
  controls/published_fig7:
    <<: *overlay
    options: {of: fig7}
    tables: [controls/published_curves, pca/fig7_missing_data_by_rank]
    title: PCA Figure 7 against the paper's
  controls/shuffled:
    plot: control_plots.paired
    title: "PCA control: shuffled columns"
    caption: >-
      Figure 3 after each item's column is shuffled on its own, so that no item says anything about
      another and a true predictor could do no better than chance (the grey line). Below, the lead of
      Item-Weighted PCA over each method. Bands are paired 95% intervals over seeds.
    result: >-
      With nothing to learn, Item-Weighted PCA still leads vanilla PCA by {{ at("controls/shuffled",
      dataset="lastfm", method="vanilla", rank=rank).lead | f }} on LastFM at rank {{ rank }}, as it
      does on the real data.
  controls/held_out:
    plot: control_plots.held_out
    title: "PCA control: held-out users"
    caption: >-
      Figure 3 when the projection is fitted on some users and scored on the others. Below, the lead of
      Item-Weighted PCA over each method. Bands are paired 95% intervals over random splits.
    result: >-
      On LastFM at rank {{ rank }}, the lead over vanilla PCA falls to {{ at("controls/held_out",
      dataset="lastfm", method="vanilla", rank=rank).lead | f }}. Every method peaks at a far lower
      rank.
  controls/held_out_groups:
    plot: control_plots.held_out_groups
    title: "PCA control: held-out users, by popularity"
    caption: Figure 4 on held-out users, as Item-Weighted PCA's lead, with paired 95% intervals.
    result: >-
      At rank {{ rank }}, the least popular artists lose {{ -at("controls/held_out_groups",
      dataset="lastfm", group="low", method="vanilla", rank=rank).lead | f }} and the most popular
      gain {{ at("controls/held_out_groups", dataset="lastfm", group="high", method="vanilla",
      rank=rank).lead | f }}.
  controls/weights:
    plot: control_plots.weights
    title: "PCA control: without the weights"
    caption: At γ = 0, Item-Weighted PCA keeps the signs in its objective and loses its weights.
    result: >-
      Without the weights (γ = 0), the objective keeps only its signs. On LastFM at rank {{ rank }},
      the weights account for {{ at("controls/weights",
      dataset="lastfm", users="fitted", method="unweighted", rank=rank).lead | f }} of a lead of {{
      at("controls/weights", dataset="lastfm", users="fitted", method="vanilla", rank=rank).lead | f
      }}. On held-out users the rest is gone, and their part remains: {{ at("controls/weights",
      dataset="lastfm", users="held_out", method="unweighted", rank=rank).lead | f }}. On MovieLens
      they account for {{ at("controls/weights", dataset="movielens", users="fitted",
      method="unweighted", rank=rank).lead | f }} of {{ at("controls/weights", dataset="movielens",
      users="fitted", method="vanilla", rank=rank).lead | f }}, and for {{ at("controls/weights",
      dataset="movielens", users="held_out", method="unweighted", rank=rank).lead | f }} when held out.
  controls/signs:
    plot: control_plots.paired
    title: "PCA control: binary data"
    caption: >-
      Figure 3 with vanilla PCA fitted on the signs of the entries. The dotted methods also score from
      the signs. Bands are paired 95% intervals over items.
    result: >-
      On LastFM at rank {{ rank }}, vanilla PCA on binary data reaches {{ at("controls/signs",
      dataset="lastfm", method="vanilla_binary", rank=rank).auc | f }}, above Item-Weighted PCA's {{
      at("controls/signs", dataset="lastfm", method="item_weighted", rank=rank).auc | f }} on
      counts. On binary data too, Item-Weighted PCA leads, with {{ at("controls/signs",
      dataset="lastfm", method="item_weighted_binary", rank=rank).auc | f }}.
  controls/sensitivity:
    plot: control_plots.sensitivity
    title: "PCA control: choices in preparing MovieLens"
    caption: >-
      Figure 3 for MovieLens under other rules for a user's tied ratings, and on a sample of the users.
      Below, the lead of Item-Weighted PCA. Bands are paired 95% intervals over seeds.
    result: >-
      At rank {{ rank }}, the lead over vanilla PCA is between {{ rows("controls/sensitivity",
      method="vanilla", rank=rank).lead.min() | f }} and {{ rows("controls/sensitivity",
      method="vanilla", rank=rank).lead.max() | f }} under every rule.
  checks/theorem1_convergence:
    plot: theorem_plots.convergence
    title: "Theorem 1: PCA ends by copying the popular items"
    caption: >-
      On generated matrices, the distance from the projection to one that merely copies the popular
      items, with the proof's bound. It stops falling if the other items keep a fixed share of users.
    result: >-
      The distance falls to {{ rows("checks/theorem1_convergence", assumptions="met").distance.min()
      | f }} where the assumptions are met.
  checks/theorem5_split:
    plot: theorem_plots.split
    title: "Theorem 5: who gets the components"
    caption: >-
      On generated block matrices, the components spent on popular items. The stated split (all, none
      and half) appears once the gap in popularity is as wide as the theorem assumes.
    result: >-
      With the weights of its proof, which are the reciprocals of those in its statement, the theorem
      holds exactly where its assumptions do.
