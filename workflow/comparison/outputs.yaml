# What this study builds in figures/. docs/architecture.md explains the keys.
title: All methods on one task
about: >-
  Each user gets a list of unseen items. Settings are chosen on a validation split, and scored on a
  test split. Most popular, random and EASE, a linear item-to-item model, are baselines.
datasets: []

tables:
  comparison/top_n:
    within: {over_most_popular: 0.005, over_most_popular_low: 0.005, over_most_popular_high: 0.005,
             over_vanilla: 0.005, over_vanilla_low: 0.005, over_vanilla_high: 0.005}

figures:
  comparison/top_n:
    plot: plots.accuracy_against_gini
    title: Accuracy against fairness, on held-out top-N lists
    caption: >-
      Whole catalogues; up is more accurate and left is fairer. Top, the PCAs' ranks and EASE's
      ridges on the validation split; higher ranks lie further left. Bottom, each method's
      best setting, refitted and scored once on the test split.
