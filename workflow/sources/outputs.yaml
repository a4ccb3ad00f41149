# What this study builds in figures/. docs/architecture.md explains the keys.
title: The sources of the published points
optional: true
targets:
  sources: [sources/]

tables:
  sources/pca:
    points_of: the PCA paper's PDF and our record of it
    real_data_only: true
    within: {largest_gap: 0.0002}
  sources/klmat:
    points_of: the KL-Mat author's program and our record of it
    real_data_only: true
    within: {largest_gap: 1.0e-6}
