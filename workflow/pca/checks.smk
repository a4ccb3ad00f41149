# Evidence that our solver is the paper's, and the paper's theorems as experiments.

CHECKS = config["checks"]


use rule solve_sdp as check_sdp with:
    output:
        fit="<results>/pca/checks/{dataset}/shuffle{shuffle}_alpha{alpha}_rank{rank}.npz",
        certificate="<results>/pca/checks/{dataset}/shuffle{shuffle}_alpha{alpha}_rank{rank}_certificate.csv",
    log:
        "<logs>/check_sdp/{dataset}/{shuffle}_{alpha}_{rank}.log",
    benchmark:
        "<timings>/check_sdp/{dataset}/{shuffle}_{alpha}_{rank}.tsv"
    params:
        sdp={"solver": SDP["solver"], "options": SDP["options"], "trace": "equal"},


rule solver_checks:
    """Fail if the SDP and the eigendecomposition differ, and fit under the bound on the error."""
    input:
        matrices=expand(rules.preprocess.output.matrix, dataset=MATRICES),
        sdp_fits=[
            f"{R}/pca/checks/{dataset}/shuffle0_alpha0_rank{rank}.npz"
            for dataset in MATRICES
            for rank in CHECKS["sdp_ranks"][dataset]
        ],
    output:
        agreement=table("checks/sdp_agreement"),
        error_bound=table("checks/error_bound"),
    log:
        "<logs>/solver_checks.log",
    benchmark:
        "<timings>/solver_checks.tsv"
    params:
        run=script("pca/solver_checks"),
        gamma=PCA["gamma"],
        bounds=CHECKS["error_bounds"],
    shell:
        "{params.run} --matrices {input.matrices:q} --sdp-fits {input.sdp_fits:q} "
        "--gamma={params.gamma} --bounds {params.bounds:q} --agreement {output.agreement:q} "
        "--error-bound {output.error_bound:q} --log {log:q}"


rule theorems:
    """Try each theorem with its assumptions met, and with one broken."""
    input:
        history=HISTORY,
    output:
        convergence=table("checks/theorem1_convergence"),
        relaxation=table("checks/theorem2_relaxation"),
        split=table("checks/theorem5_split"),
        summary=table("checks/theorems"),
    log:
        "<logs>/theorems.log",
    benchmark:
        "<timings>/theorems.tsv"
    params:
        run=script("pca/theorems"),
        seed=config["seed"],
        users=CHECKS["theorems"]["users"],
        draws=CHECKS["theorems"]["draws"],
    shell:
        "{params.run} --seed {params.seed} --users {params.users:q} --draws {params.draws} "
        "--convergence {output.convergence:q} --split {output.split:q} "
        "--relaxation {output.relaxation:q} --summary {output.summary:q} --log {log:q}"
