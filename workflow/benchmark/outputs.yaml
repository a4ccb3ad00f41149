# What this study builds in figures/. docs/architecture.md explains the keys.
title: Public benchmarks
about: >-
  The standard splits of Gowalla and Yelp2018, three months of Online Retail and ten years of
  MovieLens small, with lists of 20.
optional: true
datasets: [gowalla, yelp2018, online_retail, movielens_small]
targets:
  benchmark: [benchmark/]

# The graph filters score in single precision, so a budget's bisection may end one step away.
tables:
  benchmark/top_n:
    within: {items_hit: 250, strength: 0.5, ndcg_low: 0.005, ndcg_high: 0.005}
  benchmark/trend:
    within:
      {strength: 0.5, added: 1500, added_idle: 400, hits: 30, items_hit: 30, young_hits: 10,
       young_exposure_share: 0.005, ndcg_difference: 0.002, ndcg_difference_low: 0.002,
       ndcg_difference_high: 0.002, gini: 0.025,
       hits_difference: 30, hits_difference_low: 30, hits_difference_high: 30,
       items_hit_difference: 30, items_hit_difference_low: 30, items_hit_difference_high: 30}
  benchmark/frontier:
    within:
      {value: {role: {plain: 0, swept: 0, at_loss: 0, budget: 0.5}}, loss: 0.01, loss_low: 0.01,
       loss_high: 0.01, validation_loss: 0.005, ndcg_low: 0.005, ndcg_high: 0.005, gap: 0.01,
       gini: 0.025, gini_weighted: 0.025, gini_normalised: 0.025, coverage: 0.025,
       long_tail_share: 0.025, items_hit: 250}
  benchmark/frontier_at_loss:
    within:
      {loss: 0.005, against_first: 150, against_first_low: 150, against_first_high: 150,
       items_hit_difference: 150, items_hit_difference_low: 150, items_hit_difference_high: 150,
       hits_difference: 500, hits_difference_low: 500, hits_difference_high: 500,
       ndcg_difference: 0.005, ndcg_difference_low: 0.005, ndcg_difference_high: 0.005,
       recall_difference: 0.005, recall_difference_low: 0.005, recall_difference_high: 0.005,
       tail_recall_difference: 0.005, tail_recall_difference_low: 0.005,
       tail_recall_difference_high: 0.005, items_hit: 150}

figures:
  benchmark/takers:
    rules: [frontier]
    plot: plots.takers
    tables: [comparison/frontier_at_loss, benchmark/frontier_at_loss]
    title: Items that find a taker
    caption: >-
      The number of items that were recommended to someone who then chose them. Both re-ranked bars
      have lost the same share of NDCG. The baseline is the one that hits the most items on each data
      set. On Online Retail, the difference between the two is within the noise.
  benchmark/frontier:
    rules: [frontier]
    plot: plots.frontier
    title: What re-ranking gains and costs, on a shop's log and two public splits
    caption: >-
      Each mark is one setting of a re-ranker, and the star is the plain lists. Online Retail is
      shown for the first of its months. Item-Weighted PCA's own lists, which are not re-ranked,
      appear where they lose little enough.
  benchmark/top_n:
    rules: [benchmark_score]
    plot: plots.beside_published
    title: Our results beside the published ones
    caption: >-
      Filled marks are measured here, and rings are quoted. The published settings were chosen on
      the test part by their authors.
