# Evidence that our solver is the paper's, and the paper's theorems as experiments.


use rule solve_sdp as check_sdp with:
    output:
        "<results>/checks/{dataset}/rank{rank}.npz",
        "<results>/checks/{dataset}/rank{rank}_certificate.csv",
    log:
        "<logs>/check_sdp/{dataset}/rank{rank}.log",
    params:
        **job(
            "solve_sdp",
            label="check_sdp",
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
        "<results>/matrices/{dataset}.npz",
        "<results>/checks/{dataset}/rank{rank}.npz",
    output:
        "<results>/checks/{dataset}/rank{rank}_agreement.csv",
    log:
        "<logs>/agreement/{dataset}/rank{rank}.log",
    params:
        **job("agreement", gamma=PCA["gamma"]),
    shell:
        RUN


rule error_bound:
    """Fit under the optional bound on reconstruction error."""
    input:
        "<results>/matrices/lastfm.npz",
    output:
        "<results>/parts/error_bound.csv",
    log:
        "<logs>/error_bound.log",
    params:
        **job("error_bound", gamma=PCA["gamma"], cases=CHECKS["error_bounds"]),
    shell:
        RUN


rule theorems:
    """Try each theorem with its assumptions met, and with one broken."""
    output:
        "<results>/parts/theorem1.csv",
        "<results>/parts/theorem5.csv",
        "<results>/parts/theorems.csv",
    log:
        "<logs>/theorems.log",
    params:
        **job("theorems", seed=SEED, **CHECKS["theorems"]),
    shell:
        RUN
