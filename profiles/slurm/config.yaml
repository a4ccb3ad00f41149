# scripts/reproduce --workflow-profile slurm
# docs/repeatability.md says how to name an account or a partition.
executor: slurm
jobs: 50
rerun-incomplete: true
nolock: true # the workflow takes a lock of its own
scheduler: greedy
latency-wait: 60
slurm-init-seconds-before-status-checks: 5

# Beside each value, the largest job measured on the real data with the papers' settings. Each gets
# 300 MB and 2 minutes to start, and then about 1.5 times the memory and 5 times the time.
# Times are in minutes.
default-resources:
  mem_mb: 700 # 230 MB
  runtime: 3 # 4 s
set-resources:
  bernoulli: {runtime: 4} # 14 s
  theorems: {runtime: 4} # 10 s
  robustness: {runtime: 5} # 14 s
  published: {mem_mb: 800, runtime: 4} # 300 MB, 6 s
  rounds: {mem_mb: 800, runtime: 4} # 300 MB, 12 s
  controlled: {mem_mb: 900, runtime: 5} # 370 MB, 17 s
  rivals: {mem_mb: 900, runtime: 6} # 340 MB, 36 s
  pca_controls: {runtime: 7} # 48 s
  sensitivity: {mem_mb: 800, runtime: 7} # 300 MB, 55 s
  solve_sdp: {mem_mb: 1000, runtime: 10} # 430 MB, 19 s; SCS's time varies widely with the rank
  check_sdp: {mem_mb: 1000, runtime: 10}
  # The rest grow with the input, and are measured on 19 million synthetic ratings, where it has
  # 230 MB. read_own is sized in workflow/rules/audit.smk, since a user's file is no rule's input.
  compete: # 2,400 MB, 510 s; EASE on its largest matrix, of 8,000 items, 2,700 MB and 150 s
    mem_mb: (4500 if wildcards.method == 'ease' else 1500) + 15 * input.size_mb
    runtime: 15 + input.size_mb // 4
  audit_items: # 1,800 MB, 220 s
    mem_mb: 1500 + 15 * input.size_mb
    runtime: 6 + input.size_mb // 8
  audit_report: # 630 MB, 3 s
    mem_mb: 800 + 4 * input.size_mb
    runtime: 4

# Jobs of a second or two travel together.
groups:
  synthesize: data
  read: data
  preprocess: data
  fit: curves
  evaluate: curves
  item_errors: curves
  table: tables
  plot: plots
group-components:
  curves: 2
  tables: 4
  plots: 3
