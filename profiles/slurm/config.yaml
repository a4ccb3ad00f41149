# scripts/reproduce --workflow-profile slurm
# docs/workflow.md says how to name an account or a partition.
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
  read: {mem_mb: 1700, runtime: 8} # 880 MB, 70 s, both for Online Retail
  missing_data: {runtime: 5} # 25 s
  evaluate: {mem_mb: 800, runtime: 5} # 280 MB, 25 s
  looks: {mem_mb: 800} # 270 MB, 3 s
  pca2025_mechanisms: {mem_mb: 800} # 330 MB, 4 s
  pca2025_in_sample: {mem_mb: 900, runtime: 6} # 370 MB, 40 s
  pca2025_shuffled: {mem_mb: 900, runtime: 6} # 400 MB, 40 s
  pca2025_lists: {mem_mb: 1000, runtime: 4} # 450 MB, 13 s
  pca2025_weighted_mf: {mem_mb: 800, runtime: 6} # 320 MB, 45 s
  pca2025_gamma: {mem_mb: 800, runtime: 4} # 330 MB, 20 s
  plot: {mem_mb: 800, runtime: 4} # 300 MB, 10 s
  further_methods: {mem_mb: 900, runtime: 14} # 340 MB, 130 s
  pca_controls: {mem_mb: 800, runtime: 6} # 270 MB, 45 s
  sensitivity: {mem_mb: 800, runtime: 8} # 300 MB, 65 s
  article: {mem_mb: 1000, runtime: 4} # 450 MB, 10 s
  solve_sdp: {mem_mb: 1000, runtime: 10} # 430 MB, 19 s; SCS's time varies widely with the rank
  check_sdp: {mem_mb: 1000, runtime: 10}
  benchmark_score: {mem_mb: 2500, runtime: 30} # 1,400 MB, 300 s
  benchmark_candidates: {mem_mb: 2500, runtime: 15} # 1,350 MB, 140 s
  benchmark_trend: {mem_mb: 2000, runtime: 20}
  # These four are estimates. On LastFM, `candidates` took 470 MB and `frontier` 560 MB and 50 s.
  candidates: {mem_mb: 2000, runtime: 8}
  knobs: {mem_mb: 2000, runtime: 15}
  frontier: {mem_mb: 2000, runtime: 30}
  benchmark_frontier: {mem_mb: 3000, runtime: 120}
  # KL-Mat's jobs grow with the ratings, of which MovieLens 1M has 24 MB.
  cosine_mf: &ratings # 460 MB, 60 s
    mem_mb: 800 + 12 * input.size_mb
    runtime: 3 + input.size_mb // 4
  controlled: *ratings
  active_penalty: *ratings
  as_published: *ratings
  cut: {mem_mb: 700 + 8 * input.size_mb}
  # The rest grow with the input, and are measured on 19 million synthetic ratings, where it has
  # 230 MB. audit_read is sized in workflow/audit/rules.smk, since a user's file is no rule's input.
  tune: &tune # 2,400 MB, 510 s; EASE on its largest matrix, of 8,000 items, 2,700 MB and 150 s
    mem_mb: (4500 if wildcards.method == 'ease' else 1500) + 15 * input.size_mb
    runtime: 15 + input.size_mb // 4
  # An audit's next four jobs see a sample of at most 30 MB.
  audit_tune: *tune
  audit_trend: {mem_mb: 4500, runtime: 30} # this and the next may fit EASE twice
  audit_advise: {mem_mb: 4500, runtime: 30}
  audit_diagnose: {mem_mb: 2500, runtime: 15}
  audit_deploy:
    mem_mb: 4500 + 15 * input.size_mb
    runtime: 15 + input.size_mb // 8
  audit_report: &light
    mem_mb: 1500 + 5 * input.size_mb
    runtime: 6
  audit_rules: *light
