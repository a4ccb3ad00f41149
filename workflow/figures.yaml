# Each figure: its function in itemfair.plots, its tables (by default, the one of the same name), its
# title and its caption. Captions hold no results; those come from the tables.

pca/fig1_mechanisms:
  plot: pca.plots.mechanisms
  tables: [pca/fig1a_item_error, pca/fig1b_half_rank, pca/fig1c_diagonal]
  title: "PCA Figure 1: two ways in which PCA is unfair to items"
  caption: >-
    Vanilla PCA on LastFM. (A) The overall error falls smoothly with the rank, but an artist's own
    error stays high until a component reaches that artist. (B) The rank needed to halve an artist's
    error, against the artist's popularity. (C) The diagonal of the projection P. Near one, an artist
    is predicted from itself and not from similar artists.
pca/fig2_specialization:
  plot: pca.plots.specialization
  title: "PCA Figure 2: specialisation in single items"
  caption: >-
    The mean diagonal of P in each popularity group, for Item-Weighted PCA (solid) and vanilla PCA
    (dashed). The closer the groups, the less the components single out popular items.
pca/fig3_auc:
  plot: pca.plots.auc
  title: "PCA Figure 3: Item AUC"
  caption: >-
    How well the other items predict who likes an item, averaged over items; higher is better.
    The projection is fitted on the same entries that it is scored against.
pca/fig4_auc_by_popularity:
  plot: pca.plots.auc_by_popularity
  title: "PCA Figure 4: Item AUC by popularity"
  caption: Item AUC in each popularity group, for Item-Weighted PCA (solid) and vanilla PCA (dashed).
pca/fig5_missing_data:
  plot: pca.plots.missing_data
  title: "PCA Figure 5: missing data"
  caption: >-
    Item AUC at one rank when a share alpha of the entries is dropped before fitting. Scores and
    labels use all entries. Lines are the means of several shuffles, and bands their range.
pca/fig6_singular_value:
  plot: pca.plots.singular_value
  title: "PCA Figure 6: the growth that Theorem 1 assumes"
  caption: >-
    The smallest squared singular value of a random binary matrix against its number of rows, with
    the slope that theory predicts.
pca/fig7_missing_data_by_rank:
  plot: pca.plots.missing_data_by_rank
  title: "PCA Figure 7: missing data at every rank"
  caption: The Item AUC of Figure 5, averaged over alpha, against the rank.

klmat/fig1_mae_small:
  plot: klmat.plots.mae
  title: "KL-Mat Figure 1: rating error, MovieLens small"
  caption: &mae >-
    Mean absolute error; lower is better. Left, the experiment as its author's code runs it: one
    seed's curve over the range of all seeds. The baseline gets a single round, with the x value as
    its step. Right, both methods trained equally on a disjoint split: the mean and range of the
    seeds. The baseline there is KL-Mat without its penalty.
klmat/fig2_matthew_small:
  plot: klmat.plots.matthew
  title: "KL-Mat Figure 2: Matthew effect, MovieLens small"
  caption: &matthew >-
    The Degree of Matthew Effect, which the paper reads as fairer when nearer zero, under the same
    two protocols. It depends only on how many items appear, so the legends give Gini (lower is
    more even) and coverage (higher is wider) beside it, as means over the stable settings.
klmat/fig3_mae_1m:
  plot: klmat.plots.mae
  title: "KL-Mat Figure 3: rating error, MovieLens 1M"
  caption: *mae
klmat/fig4_matthew_1m:
  plot: klmat.plots.matthew
  title: "KL-Mat Figure 4: Matthew effect, MovieLens 1M"
  caption: *matthew

controls/shuffled:
  plot: pca.control_plots.paired
  title: "PCA control: shuffled columns"
  caption: >-
    Figure 3 after each item's column is shuffled on its own, so that no item says anything about
    another and a true predictor could do no better than chance (the grey line). Below, the lead of
    Item-Weighted PCA over each method. Bands are paired 95% intervals over seeds.
controls/held_out:
  plot: pca.control_plots.paired
  title: "PCA control: held-out users"
  caption: >-
    Figure 3 when the projection is fitted on some users and scored on the others. Below, the lead of
    Item-Weighted PCA over each method. Bands are paired 95% intervals over random splits.
    The next figure explains the methods that use signs.
controls/signs:
  plot: pca.control_plots.paired
  title: "PCA control: signs without weights"
  caption: >-
    Item-Weighted PCA changes two things: it uses the signs of the entries, and it weights the items.
    Vanilla PCA fitted on the signs has the first alone. The dotted methods also score from the signs,
    where the others score from the values. Bands are paired 95% intervals over items.
controls/sensitivity:
  plot: pca.control_plots.sensitivity
  title: "PCA control: choices in preparing MovieLens"
  caption: >-
    Figure 3 for MovieLens under other rules for a user's tied ratings, and on a sample of the users.
    Below, the lead of Item-Weighted PCA. Bands are paired 95% intervals over seeds.
controls/published_curves:
  plot: pca.overlays.gaps
  title: "PCA control: the authors' own plots"
  caption: Our curves (lines) and points read from the authors' plots (circles).
controls/rounds:
  plot: klmat.control_plots.rounds
  tables: [controls/rounds, controls/penalty]
  title: "KL-Mat control: no training, equal rounds, a constant"
  caption: >-
    The published experiment, averaged over its grid and seeds, beside the same with KL-Mat's step
    set to zero, with the baseline given as many rounds, and with one constant as every prediction.
    Right, the share of training steps in which KL-Mat's penalty is defined, in each seed of the
    controlled protocol.
controls/matthew_skew:
  plot: klmat.control_plots.skew
  title: "KL-Mat control: does the Matthew effect see skew?"
  caption: >-
    Both measures on generated exposures that go from even to steeply skewed, with every item shown.
controls/exposure_kl:
  plot: klmat.control_plots.trade_off
  title: "Exposure-KL: the trade-off that KL-Mat set out to make"
  caption: >-
    Our extension penalises uneven exposure directly, with strength lambda; at zero it is the
    baseline. Points are means over seeds under the controlled protocol; left is fairer. The lower
    panels also show how far every rating-trained model ranks below most popular.
comparison/top_n:
  plot: comparison.plots.accuracy_against_gini
  title: Accuracy against fairness, on held-out top-N lists
  caption: >-
    Whole catalogues; up is more accurate and left is fairer. Top, the PCAs' ranks and EASE's
    ridges on the validation split; higher ranks lie further left. Bottom, each method's
    best setting, refitted and scored once on the test split.

checks/theorem1_convergence:
  plot: pca.theorem_plots.convergence
  title: "Theorem 1: PCA ends by copying the popular items"
  caption: >-
    On generated matrices, the distance from the projection to one that merely copies the popular
    items, with the proof's bound. It stops falling if the other items keep a fixed share of users.
checks/theorem5_split:
  plot: pca.theorem_plots.split
  title: "Theorem 5: who gets the components"
  caption: >-
    On generated block matrices, the components spent on popular items. The stated split (all, none
    and half) appears once the gap in popularity is as wide as the theorem assumes.
