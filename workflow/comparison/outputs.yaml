# What this study builds in figures/. docs/architecture.md explains the keys.
title: All methods on one task
about: >-
  Each user gets a list of unseen items. In each random split, settings are chosen on a validation
  part and scored on a test part. KL-Mat, its baseline and exposure-KL are left out unless the config
  names them: they never see a zero, so they cannot rank what a user has not seen.
optional: true
unless_changed: [comparison, seed]  # for a config that changes these, the default run builds it too
datasets: []
targets:
  comparison: [comparison/]
  benchmark: [comparison/]

tables:
  comparison/top_n:
    within: {over_most_popular: 0.005, over_most_popular_low: 0.005, over_most_popular_high: 0.005,
             over_vanilla: 0.005, over_vanilla_low: 0.005, over_vanilla_high: 0.005}
  comparison/frontier:
    within:
      {value: {role: {plain: 0, swept: 0, at_loss: 0, budget: 0.5}}, loss: 0.01, loss_low: 0.01,
       loss_high: 0.01, validation_loss: 0.005, ndcg_low: 0.005, ndcg_high: 0.005, gap: 0.01}
  comparison/frontier_at_loss:
    within:
      {loss: 0.005, against_first: 50, against_first_low: 50, against_first_high: 50,
       items_hit_difference: 50, items_hit_difference_low: 50, items_hit_difference_high: 50,
       hits_difference: 500, hits_difference_low: 500, hits_difference_high: 500,
       ndcg_difference: 0.005, ndcg_difference_low: 0.005, ndcg_difference_high: 0.005,
       recall_difference: 0.005, recall_difference_low: 0.005, recall_difference_high: 0.005,
       tail_recall_difference: 0.005, tail_recall_difference_low: 0.005,
       tail_recall_difference_high: 0.005}

figures:
  comparison/top_n:
    rules: [tune]
    plot: plots.accuracy_against_gini
    title: Accuracy against fairness, on held-out top-N lists
    caption: >-
      Each method's chosen setting on the test part, over whole catalogues. Large marks are means,
      and small ones are single splits. Up is more accurate; a lower Gini and more items hit are
      fairer.
    result: >-
      {% set ndcg = rows("comparison/top_n", role="chosen").groupby(["dataset",
      "method"]).ndcg.mean() %} On LastFM, Item-Weighted PCA is more accurate and more even than
      vanilla PCA, with an NDCG of {{ ndcg.lastfm.item_weighted | f }} against {{
      ndcg.lastfm.vanilla | f }}. The older scaled PCA is more accurate still, on every split ({{
      ndcg.lastfm.scaled_pca | f }}). On MovieLens, EASE reaches {{ ndcg.movielens.ease | f }}
      against Item-Weighted PCA's {{ ndcg.movielens.item_weighted | f }}.
  comparison/frontier:
    rules: [frontier]
    plot: plots.frontier
    title: What re-ranking gains and costs
    caption: >-
      One model's lists on the first split, re-ranked in several ways. Each mark is one setting of
      a re-ranker, and the star is the plain lists. The dashed line is Item-Weighted PCA's own
      lists as its γ varies, where they are accurate enough to show.
