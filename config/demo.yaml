# Laid over config.yaml by --demo: the same workflow, on small synthetic data.
results: results/demo

synthetic:
  lastfm: {users: 400, items: 300, draws: 14000}
  movielens: {users: 400, items: 250, draws: 20000}
  movielens_small: {users: 200, items: 400, draws: 9000}

pca:
  preprocess:
    lastfm: {listeners_above: 45, artists_above: 5}
    movielens: {users: 300, movies: 150, per_genre: 10, per_user: 15}
  medium_popularity: {lastfm: null, movielens: null}
  artists: {steepest_after: [1, 10, 20, 30, 40], window: 5, named: []}
  robustness: {rank: 10, rank_step: 5, shuffles: 2, alphas: [0, 0.2, 0.4, 0.6, 0.8]}
  bernoulli: {draws: 40, users: [100, 500, 2500, 5000]}

sdp:
  ranks: [5, 10, 20]

pca2025:
  preprocess:
    movielens: {movies: 150}
  artists: {steepest_after: [1, 25, 50, 100, 200], window: 5}
  dense_ranks: [1, 4, 16, 64, 128]
  ranks: [4, 16, 64]
  weighted_mf: {ranks: [4, 16], epochs: 10}
  sweep: {rank: 8, gammas: [-2, -1.5, -1, -0.5, 0]}

klmat:
  published: {rounds: 20, seeds: 3}
  controlled: {epochs: 15}
  seeds: {movielens_small: 2, movielens: 1}

other_data:
  datasets: [gowalla]
  max_items: 30
  max_users: 200

checks:
  sdp_ranks: {lastfm: [10], movielens: [10]}
  error_bounds:
    - {rank: 10, slack: 0.02}
  theorems: {users: [100, 300, 1000, 3000], draws: 2}

controls:
  seeds: 3
  splits: 3

comparison:
  splits: 2
  training: {epochs: 15}
  grid:
    rank: [2, 4, 8, 16]
  fixed: {rank: 8}

benchmark:
  grid: {rank: [4, 8, 16]}
  datasets:
    gowalla: {given: {gfcf: {rank: 8}, chebycf: {rank: 16}}}
    yelp2018: {given: {gfcf: {rank: 8}}}
  shop: {cuts: ["2011-10-01", "2011-11-01"]}
  films: {cuts: ["2016-01-01"]}
