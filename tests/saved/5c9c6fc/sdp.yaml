# The paper's own way, on a small grid: scripts/reproduce pca --configfile config/sdp.yaml
results: results/sdp

pca:
  solver: sdp
  robustness: {shuffles: 1, alphas: [0, 0.5]}

sdp:
  ranks: [20, 106, 250]
