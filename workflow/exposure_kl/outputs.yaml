# What this study builds in figures/. docs/architecture.md explains the keys.
title: Exposure-KL
about: >-
  Our own variant of KL-Mat, which penalises uneven exposure directly while the model trains.
optional: true
datasets: [movielens_small, movielens]
targets:
  benchmark: [controls/exposure_kl]

tables:
  controls/exposure_kl: {within: {mae: 0.007, matthew: 0.0005}}

figures:
  controls/exposure_kl:
    rules: [further_methods]
    plot: plots.trade_off
    title: "Exposure-KL: the trade-off that KL-Mat set out to make"
    caption: >-
      Exposure-KL is our variant of KL-Mat. It penalises uneven exposure directly, with a strength λ;
      at λ = 0 it is KL-Mat's baseline. Further left is more even. Above is the error of the predicted
      ratings, where lower is better. Below is NDCG, the accuracy of the lists, where higher is better.
      Dot-product MF is the usual matrix factorisation, which predicts a rating by the dot product of
      two vectors; the others use their cosine. Points are means over seeds under the controlled protocol.
    result: >-
      {% set ours = rows("controls/exposure_kl", dataset="movielens",
      method="exposure_kl").groupby("strength").mean(numeric_only=True) %} On MovieLens 1M, Gini
      falls from {{ ours.gini.iloc[0] | f(".2f") }} to {{ ours.gini.iloc[-1] | f(".2f") }} at an
      NDCG of {{ ours.ndcg.iloc[-1] | f(".2f") }}. But every model trained on ratings makes poor lists:
      showing everyone the most popular items has an NDCG of {{
      rows("controls/exposure_kl", dataset="movielens", method="most_popular").ndcg.mean() |
      f(".2f") }}.
