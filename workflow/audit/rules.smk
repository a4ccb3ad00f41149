# The analyses on each entry of `datasets`. Its methods are tuned as in the comparison.

from functools import cache

from itemfair.pipeline.integrity import file_digest


wildcard_constraints:
    name="[A-Za-z0-9_-]+",


def own_entry(wildcards):
    entry = dict(config["datasets"][wildcards.name])
    for key in {"path", "names"} & entry.keys():
        entry[key] = os.path.expanduser(entry[key])
        if not os.path.isfile(entry[key]):
            refuse(f"There is no file {entry[key]}. Check its path.")
    return entry


def own_content(wildcards, digest=cache(file_digest)):
    """Return digests of a user's files. Unlike size and time, they change with any edit."""
    return [digest(Path(v)) for k, v in own_entry(wildcards).items() if k in ("path", "names")]


def own_task(wildcards):
    ranks = own_entry(wildcards).get("ranks")
    grid = TASK["grid"] | ({"rank": sorted(ranks)} if ranks else {})
    return TASK | {"grid": grid, "fixed": {}, "keep_ranks": bool(ranks)}


def unpacked_mb(wildcards):
    """Guess the size of a user's file as plain text."""
    file = Path(own_entry(wildcards)["path"])
    packed = file.suffix.lower() in (".gz", ".parquet", ".pq")
    return file.stat().st_size * (5 if packed else 1) // 10**6


rule audit:
    input:
        pages=expand("<results>/audit/{name}/report.html", name=config["datasets"]),
        tables=expand(
            "<results>/audit/{name}/{t}.csv",
            name=config["datasets"],
            t=["metrics", "items", "mechanisms"],
        ),


rule audit_read:
    """Read and filter a user's file."""
    input:
        history=HISTORY,
    output:
        data="<results>/audit/{name}/data.npz",
    log:
        "<logs>/audit_read/{name}.log",
    benchmark:
        "<timings>/audit_read/{name}.tsv"
    priority: 100
    resources:  # for a cluster; 250 MB of CSV took 1,500 MB and 35 s
        mem_mb=lambda w: 1500 + 8 * unpacked_mb(w),
        runtime=lambda w: 4 + unpacked_mb(w) // 50,
    params:
        run=script("audit/read"),
        entry=own_entry,
        content=own_content,
    shell:
        "{params.run} --entry {params.entry:q} --data {output.data:q} --log {log:q}"


use rule tune as audit_tune with:
    input:
        data="<results>/audit/{name}/data.npz",
    output:
        rows="<results>/audit/{name}/methods/{method}.csv",
        per_user="<results>/audit/{name}/methods/{method}.npz",
    log:
        "<logs>/audit_tune/{name}/{method}.log",
    benchmark:
        "<timings>/audit_tune/{name}/{method}.tsv"
    params:
        settings=own_task,


rule audit_report:
    """Both mechanisms of unfairness, each item's AUC among held-out users, and the page."""
    input:
        data="<results>/audit/{name}/data.npz",
        rows=expand("<results>/audit/{{name}}/methods/{m}.csv", m=COMPARISON["methods"]),
        per_user=expand("<results>/audit/{{name}}/methods/{m}.npz", m=COMPARISON["methods"]),
    output:
        metrics="<results>/audit/{name}/metrics.csv",
        mechanisms="<results>/audit/{name}/mechanisms.csv",
        each_item="<results>/audit/{name}/items.csv",
        page="<results>/audit/{name}/report.html",
    log:
        "<logs>/audit_report/{name}.log",
    benchmark:
        "<timings>/audit_report/{name}.tsv"
    params:
        run=script("audit/report", files=(PACKAGE / "report/templates").iterdir()),
        file=lambda w: {"name": Path(own_entry(w)["path"]).name},
        seed=config["seed"],
        settings=own_task,
    shell:
        "{params.run} --data {input.data:q} --rows {input.rows:q} --per-user {input.per_user:q} "
        "--file {params.file:q} --seed {params.seed} --settings {params.settings:q} "
        "--metrics {output.metrics:q} --mechanisms {output.mechanisms:q} --items {output.each_item:q} "
        "--page {output.page:q} --log {log:q}"
