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
claims: [result_claims, robustness_claims, mechanism_claims, theorem_claims, errata]
published: published-curves.csv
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
  controls/mean_leads: *paired
  controls/paper_leads:
    within: {lead: 0.0005, lead_low: 0.0005, lead_high: 0.0005, baseline_auc: 0.0005}
  controls/held_out_half_rank: {within: {top_fifth: 0.1, rest: 0.1}}
  controls/signs: *paired
  controls/sensitivity: *paired
  controls/sizes:
  checks/sdp_agreement:
    within: {objective: 0.001, relative_gap: 0.0001, auc: 0.001, auc_eigh: 0.0005,
             rounding_distance: 0.05, distance: 0.05}
  checks/error_bound: {within: {mu: 1.0e-5, eigengap: 1.0e-5}}
  checks/theorem1_convergence:
  checks/theorem2_relaxation: {within: {excess: 2.0e-5}}
  checks/theorem5_split:
  checks/theorems: {within: {least: 1.0e-5, most: 1.0e-5}}

figures:
  pca/fig1_mechanisms:
    rules: [evaluate]
    plot: plots.mechanisms
    number: 1
    points: controls/published_curves
    tables: [pca/fig1a_item_error, pca/fig1b_half_rank, pca/fig1c_diagonal]
    title: "PCA Figure 1: two ways in which PCA is unfair to items"
    caption: >-
      Vanilla (plain) PCA on LastFM. The rank r is the number of components that PCA keeps.
      (A) The share of an artist's listening data that PCA fails to rebuild, for single artists and
      for all together. (B) The rank at which that error first falls below a half, with one dot for
      each artist. (C) The diagonal of PCA's projection P, in three groups of artists. Near one, an
      artist is predicted from itself, and not from similar artists.
    result: >-
      An artist's error stays high until a component reaches that artist. For the most popular fifth
      of artists and for the rest, the mean rank in (B) is {{ claim.popular_items_first.measured }}.
      Popular artists are soon predicted from themselves.
  pca/fig2_specialization:
    rules: [evaluate]
    plot: plots.specialization
    number: 2
    points: controls/published_curves
    title: "PCA Figure 2: specialisation in single items"
    caption: >-
      The diagonal of the projection P says how much an item is predicted from itself. Each line is
      its mean in one popularity group, for Item-Weighted PCA (solid) and vanilla PCA (dashed). The
      closer the groups, the less a method singles out popular items.
    result: >-
      Item-Weighted PCA brings the groups closer than vanilla PCA does, on average over the ranks:
      {{ claim.less_specialization.measured }}.
  pca/fig3_auc:
    rules: [evaluate]
    plot: plots.auc
    number: 3
    points: controls/published_curves
    title: "PCA Figure 3: Item AUC"
    caption: >-
      An item's AUC is the chance that a user who likes it is scored above one who does not, when
      the scores use only the other items. One is perfect, and 0.5 is chance. Lines are means over the
      items. Column-normalized PCA first scales each item's data to the same length. Each method is
      scored on the very users that it was fitted to.
    result: >-
      Item-Weighted PCA is ahead of vanilla PCA at nearly every rank. Over ranks 50 to
      250 its mean lead is {{ at("controls/mean_leads", dataset="lastfm", users="fitted",
      method="vanilla").lead | f }} on LastFM and {{ at("controls/mean_leads", dataset="movielens",
      users="fitted", method="vanilla").lead | f }} on MovieLens. Its largest lead on LastFM is {{
      claim.gain.measured }}.
  pca/fig4_auc_by_popularity:
    rules: [evaluate]
    plot: plots.auc_by_popularity
    number: 4
    points: controls/published_curves
    title: "PCA Figure 4: Item AUC by popularity"
    caption: >-
      The Item AUC of Figure 3, where higher is better, for the items with few, some and many users.
      Item-Weighted PCA is solid, and vanilla PCA dashed.
    result: >-
      On these fitted users every group gains, with {{ claim.every_group.measured }}.
  pca/fig5_missing_data:
    rules: [missing_data]
    plot: plots.missing_data
    number: 5
    points: controls/published_curves
    title: "PCA Figure 5: missing data"
    caption: >-
      Item AUC at one rank, when a random share α of the data is dropped before fitting. The scoring
      still uses all the data. Lines drop the same entries as the authors did. Bands span that choice
      and other random ones.
    result: >-
      On LastFM, Item-Weighted PCA is {{ claim.robust_on_lastfm.measured | replace("both at alpha",
      "both baselines at α =") }}. On MovieLens, column-normalized PCA leads.
  pca/fig6_singular_value:
    rules: [bernoulli]
    plot: plots.singular_value
    number: 6
    points: controls/published_curves
    title: "PCA Figure 6: the growth that Theorem 1 assumes"
    caption: >-
      A matrix's smallest singular value measures its weakest direction. The paper's Theorem 1 assumes
      that its square grows in step with the number of users. These are random matrices of zeros and
      ones, beside the slope that theory predicts.
    result: >-
      The growth is linear. At the largest size: {{ claim.linear_growth.measured }}.
  pca/fig7_missing_data_by_rank:
    rules: [missing_data]
    plot: plots.missing_data_by_rank
    number: 7
    points: controls/published_curves
    title: "PCA Figure 7: missing data at every rank"
    caption: >-
      The experiment of Figure 5 at other ranks. Each point is the Item AUC averaged over all the
      shares α of dropped data.
    result: >-
      On LastFM, Item-Weighted PCA is {{ claim.robust_at_all_ranks.measured | replace("both",
      "both baselines") }}.
  controls/published_curves:
    rules: [published_points]
    plot: overlays.gaps
    real_data_only: true
    title: Every point of the PCA paper's figures
    caption: >-
      Each dot is the gap from one published point to our value, as a share of the gap that we allow.
      A dot between the dashed lines matches. The points are read from the vector drawings in the
      paper's PDF, and are good to 0.0001.
    result: >-
      {{ rows("controls/published_curves").matches.sum() | f(",") }} of {{
      rows("controls/published_curves") | length | f(",") }} points match.
  controls/shuffled:
    rules: [pca_controls]
    plot: control_plots.paired
    title: "PCA control: shuffled columns"
    caption: >-
      Figure 3 after each item's data is shuffled among the users, so that no item says anything about
      another. A true predictor could then do no better than chance (the grey line). Below is
      Item-Weighted PCA's lead: its AUC less each other method's.
      Each lead has the colour of the method that it is over. Bands are 95% intervals over shuffles.
    result: >-
      With nothing to learn, every method still scores far above chance, except at the lowest and
      highest ranks. Over ranks 50 to 250 on
      LastFM, Item-Weighted PCA leads vanilla PCA by {{ at("controls/mean_leads", dataset="lastfm",
      users="shuffled", method="vanilla").lead | f }}, against {{ at("controls/mean_leads",
      dataset="lastfm", users="fitted", method="vanilla").lead | f }} on the real data.
  controls/held_out:
    rules: [pca_controls]
    plot: control_plots.held_out
    title: "PCA control: held-out users"
    caption: >-
      Figure 3 when each method is fitted to some of the users, and scored on the others, who are
      "held out". Below is Item-Weighted PCA's lead: its AUC less each other method's.
      Each lead has the colour of the method that it is over. Bands are 95%
      intervals over random splits of the users.
    result: >-
      Over ranks 50 to 250, the lead over vanilla PCA remains but is smaller. It averages {{
      at("controls/mean_leads", dataset="lastfm", users="held_out", group="all",
      method="vanilla").lead | f }} on LastFM and {{ at("controls/mean_leads", dataset="movielens",
      users="held_out", group="all", method="vanilla").lead | f }} on MovieLens. Every method does
      best below those ranks. The lead on LastFM is largest at the very lowest.
  controls/held_out_groups:
    rules: [pca_controls]
    plot: control_plots.held_out_groups
    title: "PCA control: held-out users, by popularity"
    caption: >-
      Figure 4 on held-out users, to whom no method was fitted. Each line is Item-Weighted PCA's AUC
      less vanilla PCA's, so above zero a group gains. Bands are 95% intervals over random splits.
    result: >-
      {% set leads = rows("controls/mean_leads", users="held_out",
      method="vanilla").set_index(["dataset", "group"]).lead %} On average over ranks 50 to 250, the most
      popular items gain, by {{ leads.lastfm.high | f }} on LastFM and {{ leads.movielens.high | f }} on
      MovieLens. The least popular lose, by {{ -leads.lastfm.low | f }} and {{ -leads.movielens.low |
      f }}.
  controls/weights:
    rules: [pca_controls]
    plot: control_plots.weights
    title: "PCA control: without the weights"
    caption: >-
      Item-Weighted PCA changes vanilla PCA in two ways. It aims at whether a user likes an item, and
      not at how much. It also weights the items, with an exponent γ. At γ = 0 (dashed) all weights
      are equal, so the gap from there to the solid orange line is what the weights add.
    result: >-
      {% set leads = rows("controls/mean_leads", group="all").set_index(["dataset", "users",
      "method"]).lead %} Over ranks 50 to 250 on LastFM, the weights add {{
      leads.lastfm.fitted.unweighted | f }} of a lead of {{ leads.lastfm.fitted.vanilla | f }} on
      fitted users, and {{ leads.lastfm.held_out.unweighted | f }} of {{ leads.lastfm.held_out.vanilla
      | f }} on held-out ones. On MovieLens they add {{ leads.movielens.fitted.unweighted | f }} of {{
      leads.movielens.fitted.vanilla | f }}, and {{ leads.movielens.held_out.unweighted | f }} of {{
      leads.movielens.held_out.vanilla | f }}.
  controls/signs:
    rules: [pca_controls]
    plot: control_plots.paired
    title: "PCA control: binary data"
    caption: >-
      Figure 3 with each entry replaced by its sign, which says only whether a user likes an item.
      The dashed method is fitted on the signs. The dotted ones also score from them. Below is
      Item-Weighted PCA's AUC less each other method's.
      Each lead has the colour of the method that it is over. Bands are 95% intervals over items.
    result: >-
      {% set auc = rows("controls/mean_leads", dataset="lastfm",
      users="fitted").set_index("method").auc %} Over ranks 50 to 250 on LastFM, vanilla PCA on signs
      alone reaches {{ auc.vanilla_binary | f }}, above Item-Weighted PCA's {{ auc.item_weighted | f
      }} on counts. On signs too, Item-Weighted PCA leads, with {{ auc.item_weighted_binary | f }}.
  controls/sensitivity:
    rules: [sensitivity]
    plot: control_plots.sensitivity
    title: "PCA control: choices in preparing MovieLens"
    caption: >-
      The authors keep each user's top ratings, and most of those are tied. This is Figure 3 for
      MovieLens under other rules for the ties, and on a sample of the users. Below is Item-Weighted
      PCA's AUC less each other method's. Each lead has the colour of the method that it is over.
      Bands are 95% intervals over seeds.
    result: >-
      {% set leads = rows("controls/sensitivity", method="vanilla").query("50 <= rank <= 250 and rank
      % 5 == 0").groupby("variant").lead.mean() %} Over ranks 50 to 250, the mean lead over vanilla
      PCA is between {{ leads.min() | f }} and {{ leads.max() | f }} in all five.
  checks/theorem1_convergence:
    rules: [theorems]
    plot: theorem_plots.convergence
    title: "Theorem 1: PCA ends by copying the popular items"
    caption: >-
      The theorem says that with ever more users, PCA's projection comes to do nothing but copy the
      popular items. This is its distance from such a projection, on generated matrices, beside the
      proof's bound. The distance is the Frobenius norm: the root of the summed squares of the
      entries' differences. Assumption B is broken if the other items keep a fixed share of the users.
    result: >-
      The distance falls to {{ rows("checks/theorem1_convergence", assumptions="met").distance.min()
      | f }} where the assumptions are met. With that one broken, it stops falling.
  checks/theorem5_split:
    rules: [theorems]
    plot: theorem_plots.split
    title: "Theorem 5: who gets the components"
    caption: >-
      On generated matrices with a popular and an unpopular block of items, how many components each
      method spends on the popular block. The theorem says all (vanilla), none (column-normalized) and
      half (Item-Weighted), once the gap in popularity is as wide as it assumes.
    result: >-
      With the weights of its proof, which are the reciprocals of those in its statement, the theorem
      holds exactly where its assumptions do.
