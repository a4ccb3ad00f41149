# Evidence that our solver is the paper's, and the paper's theorems as experiments.


use rule solve_sdp as check_sdp with:
    output:
        R + "/checks/{dataset}/rank{rank}.npz",
        R + "/checks/{dataset}/rank{rank}_certificate.csv",
    log:
        R + "/logs/check_sdp/{dataset}/rank{rank}.log",
    params:
        **job(
            "solve_sdp",
            sample="full",
            gamma=PCA["gamma"],
            solver=SDP["solver"],
            options=SDP["options"],
            trace="equal",
            slack=None,
        ),


rule agreement:
    """Compare the SDP with the eigendecomposition; fail if they differ."""
    input:
        R + "/matrices/{dataset}.npz",
        R + "/checks/{dataset}/rank{rank}.npz",
    output:
        R + "/checks/{dataset}/rank{rank}_agreement.csv",
    log:
        R + "/logs/agreement/{dataset}/rank{rank}.log",
    params:
        **job("agreement", gamma=PCA["gamma"]),
    shell:
        RUN


rule error_bound:
    """Fit under the optional bound on reconstruction error."""
    input:
        R + "/matrices/lastfm.npz",
    output:
        R + "/parts/error_bound.csv",
    log:
        R + "/logs/error_bound.log",
    params:
        **job("error_bound", gamma=PCA["gamma"], cases=CHECKS["error_bounds"]),
    shell:
        RUN


rule theorems:
    """Try each theorem with its assumptions met, and with one broken."""
    output:
        R + "/parts/theorem1.csv",
        R + "/parts/theorem5.csv",
        R + "/parts/theorems.csv",
    log:
        R + "/logs/theorems.log",
    params:
        **job("theorems", seed=SEED, **CHECKS["theorems"]),
    shell:
        RUN
