# Each table in figures/: the parts that it gathers, the rows (`where`) and columns that it keeps,
# and how far two machines may differ in each column (`within`; null is not compared, and a column
# that is not named must agree to its printed digits). "new=old" renames a column.
# targets.smk's table_parts gives the values of each {placeholder}.

pca/fig1a_item_error:
  parts: [parts/item_errors.csv]
  columns: [item, rank, error]
  within: {error: 1.0e-6}
pca/fig1b_half_rank:
  parts: [parts/half_ranks.csv]
  columns: [item, popularity, half_rank]
  within: {}
pca/fig1c_diagonal:
  parts: [parts/curves/lastfm/vanilla.csv]
  where: {group: &groups [low, medium, high]}
  columns: &diagonal [dataset, method, group, rank, diagonal, items]
  within: {diagonal: 1.0e-6}
pca/fig2_specialization:
  parts: ["parts/diagonals/{matrix}/{method}.csv"]
  where: &two_methods {group: *groups, method: [vanilla, item_weighted]}
  columns: *diagonal
  within: {diagonal: 1.0e-6}
pca/fig3_auc:
  parts: &curves ["parts/curves/{matrix}/{method}.csv"]
  where: {group: [all]}
  columns: [dataset, method, rank, auc, undefined]
  within: {auc: 0.0005}
pca/fig4_auc_by_popularity:
  parts: *curves
  where: *two_methods
  columns: [dataset, method, group, rank, auc, items, undefined]
  within: {auc: 0.0005}
pca/fig5_missing_data:
  parts: ["parts/robustness/{matrix}/{method}_by_alpha.csv"]
  columns: [dataset, method, alpha, auc, auc_min, auc_max, rank]
  within: &thinned {auc: 0.003, auc_min: 0.003, auc_max: 0.003}
pca/fig6_singular_value:
  parts: [parts/bernoulli.csv]
  columns: [users, mean, p01, p99, limit]
  within: {}
pca/fig7_missing_data_by_rank:
  parts: ["parts/robustness/{matrix}/{method}_by_rank.csv"]
  columns: [dataset, method, rank, auc, auc_min, auc_max]
  within: *thinned

klmat/fig1_mae_small:
  parts: &small [parts/published/movielens_small.csv, "parts/controlled/movielens_small/seed{small_seed}.csv"]
  columns: &mae [protocol, method, beta, seed, value=mae, dataset, ndcg, skipped, dropped, unstable]
  within: &mae_within {value: {published: 0.005, controlled: 0.007}, ndcg: 0.005, skipped: 0.005}
klmat/fig2_matthew_small:
  parts: *small
  columns: &matthew [protocol, method, beta, seed, value=matthew, dataset, gini, coverage, unstable]
  within: &matthew_within {value: {published: 0.0001, controlled: 0.0002}, gini: 0.01, coverage: 0.015}
klmat/fig3_mae_1m:
  parts: &million [parts/published/movielens.csv, "parts/controlled/movielens/seed{seed}.csv"]
  columns: *mae
  within: *mae_within
klmat/fig4_matthew_1m:
  parts: *million
  columns: *matthew
  within: *matthew_within

checks/sdp_agreement:
  parts: ["checks/{check}_agreement.csv"]
  columns: [dataset, rank, solver, status, objective, objective_eigh, relative_gap, dual_bound,
            eigengap, auc, auc_eigh, rounding_distance, distance]
  within: {objective: 0.001, relative_gap: 0.0001, auc: 0.001, auc_eigh: 0.0005,
           rounding_distance: 0.05, distance: 0.05}
checks/error_bound:
  parts: [parts/error_bound.csv]
  columns: [dataset, rank, slack, objective, dual_bound, mu, error, error_limit, eigengap]
  within: {mu: 1.0e-5, eigengap: 1.0e-5}
checks/theorem1_convergence:
  parts: [parts/theorem1.csv]
  columns: [assumptions, users, distance, distance_min, distance_max, bound]
  within: {}
checks/theorem5_split:
  parts: [parts/theorem5.csv]
  columns: [assumptions, popularity_ratio, method, rank, on_popular]
  within: {}
checks/theorems:
  parts: [parts/theorems.csv]
  columns: [result, assumptions, draws, least, most, holds]
  within: {least: 1.0e-5, most: 1.0e-5}

controls/shuffled:
  parts: ["parts/shuffled/{matrix}.csv"]
  columns: &paired [dataset, method, rank, auc, auc_low, auc_high, lead, lead_low, lead_high]
  within: &paired_within {auc: 0.0005, auc_low: 0.0005, auc_high: 0.0005,
                          lead: 0.0005, lead_low: 0.0005, lead_high: 0.0005}
controls/held_out:
  parts: ["parts/held_out/{matrix}.csv"]
  columns: *paired
  within: *paired_within
controls/signs:
  parts: ["parts/signs/{matrix}.csv"]
  columns: *paired
  within: *paired_within
controls/sensitivity:
  parts: [parts/sensitivity.csv]
  columns: [dataset, variant, method, rank, auc, auc_low, auc_high, lead, lead_low, lead_high]
  within: *paired_within
controls/published_curves:
  parts: [parts/overlay.csv]
  columns: [figure, dataset, method, x, auc, published, deviation, series, value, tolerance, matches]
  within: {auc: 0.003, deviation: 0.003, value: 0.003}
controls/sizes:
  parts: [parts/sizes.csv]
  columns: [dataset, reading, users, items, entries, most_per_user, genres]
  within: {}
controls/rounds:
  parts: ["parts/rounds/{ratings}.csv"]
  columns: [dataset, method, mae, mae_low, mae_high, mae_sd, matthew, matthew_sd, gini, coverage]
  within: {mae: 0.005, mae_low: 0.005, mae_high: 0.005, mae_sd: 0.001}
controls/penalty:
  parts: ["parts/controlled/{run}_lasso.csv"]
  columns: [dataset, seed, users, nonzero, r_squared, nonzero_with_intercept,
            r_squared_with_intercept, converged, penalised]
  within: {nonzero: 3, r_squared: 0.05, penalised: 0.005}
controls/matthew_skew:
  parts: [parts/skew.csv]
  columns: [items, exponent, matthew, gini, coverage]
  within: {}
controls/exposure_kl:
  parts: ["parts/rivals/{run}.csv"]
  columns: [dataset, method, strength, seed, mae, ndcg, gini, coverage, matthew]
  within: {mae: 0.007, ndcg: 0.005, gini: 0.01, coverage: 0.015, matthew: 0.0005}

comparison/top_n:
  parts: ["comparison/{matrix}/metrics.csv"]
  columns: [dataset, method, split, role, rank, gamma, ridge, beta, strength, ndcg, recall, gini,
            coverage, average_popularity, long_tail_share, over_most_popular, over_most_popular_low,
            over_most_popular_high, over_vanilla, over_vanilla_low, over_vanilla_high]
  within: {ndcg: 0.005, recall: 0.005, gini: 0.01, coverage: 0.015, average_popularity: 10,
           long_tail_share: 0.015, over_most_popular: 0.005, over_most_popular_low: 0.005,
           over_most_popular_high: 0.005, over_vanilla: 0.005, over_vanilla_low: 0.005,
           over_vanilla_high: 0.005}

claims: # made by a rule of its own; its prose repeats numbers that are compared above
  within: {measured: null, control: null}
