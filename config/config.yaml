# The papers' settings. README.md, beside this file, explains every key.
seed: 0
results: results
data_dir: null
synthetic: null
datasets: {}
check: false
accept: false

audit:  # config/README.md lists further keys, which follow `comparison` unless you set them here
  max_loss: 0.02
  objective: null  # takers, or kl with `shares`
  split: null  # by time if the data has times, and otherwise at random
  max_interactions: 1500000

pca:
  gamma: -1.0
  solver: eigh
  preprocess:
    lastfm: {listeners_above: 50, artists_above: 20}
    movielens:
      {users: 2000, movies: 1000, per_genre: 30, per_user: 30, values: [-2, -1, 1, 2, 3], ties: classic}
  medium_popularity:
    lastfm: [50, 150]
    movielens: [100, 225]
  figure2_cuts: lastfm
  artists:
    steepest_after: [1, 50, 100, 150, 200, 250]
    window: 10
    named: [Jessica Simpson]
  robustness:
    rank: 106
    rank_step: 15
    shuffles: 3
    alphas: [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45,
             0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95]
  bernoulli:
    items: 20
    least_p: 0.1
    draws: 500
    users: [100, 250, 500, 1000, 2500, 5000, 10000, 25000, 50000, 100000]

sdp:
  solver: scs
  trace: equal
  slack: null
  ranks: [20, 106, 250]
  options: {}

pca2025:
  gamma: -1.0
  preprocess:
    lastfm: {least_artists: 10, least_listeners: 10}
    movielens: {least_ratings: 5, movies: 1200}
  test_share: 0.2
  list_length: 20
  artists: {steepest_after: [1, 50, 100, 250, 500, 750, 1000, 1250], window: 10}
  dense_ranks: [1, 2, 4, 8, 10, 20, 30, 40, 50, 60, 70, 80, 90,
                100, 250, 400, 550, 700, 850, 1000, 1150, 1300, 1450]
  ranks: [4, 8, 16, 32, 64, 128, 256, 512, 1024]
  weighted_mf: {ranks: [4, 8, 16, 32, 64, 128, 256], epochs: 50, regularization: 0.01}
  ridges: [100, 500]
  sweep:
    rank: 32
    gammas: [-2, -1.9, -1.8, -1.7, -1.6, -1.5, -1.4, -1.3, -1.2, -1.1, -1,
             -0.9, -0.8, -0.7, -0.6, -0.5, -0.4, -0.3, -0.2, -0.1, 0]

klmat:
  published:
    factors: 30
    test_ratings: 4
    withheld_ratings: 2
    users_per_round: 100
    ratings_per_user: 10
    rounds: 100
    baseline_rounds: 1
    step: 1.0e-4
    grid: [1.0e-5, 3.0e-5, 7.0e-5, 1.0e-4, 3.0e-4, 5.0e-4, 7.0e-4, 9.0e-4, 1.0e-3]
    seeds: 10
  controlled:
    factors: 30
    step: 1.0
    epochs: 50
    test_share: 0.2
    list_length: 10
    relevant_from: 4
    clip: [0.5, 5]
  seeds: {movielens_small: 5, movielens: 3, own: 3}
  betas: [0, 0.001, 1, 100, 1000, 10000, 100000]
  unstable_from: 100000
  lasso: {penalty: 0.1, max_iterations: 10000}

other_data:
  datasets: [lastfm, movielens, movielens_small, gowalla, yelp2018, online_retail]
  cut: top
  max_items: 300
  max_users: 2000

checks:
  sdp_ranks:
    lastfm: [106]
    movielens: [106]
  error_bounds:
    - {rank: 20, slack: 0.05}
    - {rank: 106, slack: 0.1}
  theorems:
    users: [100, 300, 1000, 3000, 10000, 30000]
    draws: 10

controls:
  seeds: 5
  splits: 10
  user_share: 0.7
  constant: 4.0
  active_penalty:
    lasso_penalty: 1.0e-7
    alpha: 1.0e+9
    betas: [1, 10, 100, 1000]
    further_betas: [20, 30, 50, 70]
  strengths: [0, 10, 30, 100]
  temperature: 0.03
  dot_product:
    movielens_small: {step: 0.01, l2: 0.1, start_below: 0.68}
    movielens: {step: 0.01, l2: 0.05, start_below: 0.68}
  skew:
    items: [100, 1000]
    exponents: [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2]

comparison:
  datasets: [lastfm, movielens]
  methods: [most_popular, random, ease, vanilla, column_normalized, item_weighted,
            scaled_pca, als, gfcf, chebycf]
  splits: 3
  test_share: 0.2
  validation_share: 0.1
  list_length: 20
  max_users: 10000
  validation_users: 2000
  training: {factors: 30, step: 1.0, epochs: 50}
  grid: {}
  fixed: {rank: 64, ridge: 500}
  frontier:
    method: ease
    depth: 1000
    rerankers: [all]
    values: {}
    budgets: [0.02, 0.05]
    losses: [0.02, 0.05]
    gammas: [0, -0.5, -1, -1.25, -1.5, -2]
    betas: []

benchmark:
  methods: [most_popular, vanilla, column_normalized, item_weighted, scaled_pca, gfcf, chebycf]
  validation_share: 0.1
  validation_users: 3000
  grid: {rank: [64, 128, 256, 512]}
  datasets:
    gowalla:
      rerank: chebycf
      given:
        gfcf: {weight: 0.3, rank: 256}
        chebycf: {flatness: 1.5, power: 0.4, rank: 512}
    yelp2018:
      rerank: gfcf
      given:
        gfcf: {weight: 0.3, rank: 256}
  shop:
    rerank: ease
    cuts: ["2011-09-01", "2011-10-01", "2011-11-01"]
  films:
    cuts: ["2008-01-01", "2009-01-01", "2010-01-01", "2011-01-01", "2012-01-01",
           "2013-01-01", "2014-01-01", "2015-01-01", "2016-01-01", "2017-01-01"]
  target_gini: null
  frontier:
    depth: 1000
    rerankers: [all]
    values: {}
    budgets: [0.02, 0.05]
    losses: [0.02, 0.05]
