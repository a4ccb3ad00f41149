# An audit of each entry of `datasets`.


include: "inputs.smk"


rule audit:
    input:
        files=expand("<results>/audit/{name}/{file}", name=config["datasets"], file=AUDIT_FILES),


rule audit_read:
    """Read and filter a user's file, and draw the users on whom methods are tried."""
    input:
        history=HISTORY,
    output:
        data="<results>/audit/{name}/data.npz",
        sample="<results>/audit/{name}/sample.npz",
        facts="<results>/audit/{name}/facts.json",
    log:
        "<logs>/audit_read/{name}.log",
    benchmark:
        "<timings>/audit_read/{name}.tsv"
    priority: 100
    resources:  # for a cluster; 250 MB of CSV took 1,500 MB and 35 s
        mem_mb=lambda w: 1500 + 10 * unpacked_mb(w),
        runtime=lambda w: 4 + unpacked_mb(w) // 50,
    params:
        run=script("audit/read"),
        source=literal(filtered_source),
        content=own_content("path", "names"),
        not_lists=lambda w: own_entry(w).get("not_lists", False),
        most=config["audit"]["max_interactions"],
        seed=config["seed"],
    message:
        "reading"
    shell:
        "{params.run} --source {params.source:q} --not-lists {params.not_lists} "
        "--max-interactions {params.most} --seed {params.seed} --data {output.data:q} "
        "--sample {output.sample:q} --facts {output.facts:q} --log {log:q}"


rule audit_rules:
    """Read the user's groups and rules, and find what had not sold at each cut."""
    input:
        data="<results>/audit/{name}/data.npz",
        sample="<results>/audit/{name}/sample.npz",
        facts="<results>/audit/{name}/facts.json",
    output:
        options="<results>/audit/{name}/options.npz",
    log:
        "<logs>/audit_rules/{name}.log",
    benchmark:
        "<timings>/audit_rules/{name}.tsv"
    priority: 50  # a fault in them should not wait for the methods
    params:
        run=script("audit/rules"),
        given=literal(own_shop),
        content=own_content(*SHOP),
        seed=config["seed"],
        settings=own_settings("max_loss"),
    message:
        "reading the groups and rules"
    shell:
        "{params.run} --data {input.data:q} --sample {input.sample:q} --facts {input.facts:q} "
        "--given {params.given:q} --seed {params.seed} --settings {params.settings:q} "
        "--options {output.options:q} --log {log:q}"


rule audit_tune:
    """Choose one method's setting on validation, and score it on test."""
    input:
        sample="<results>/audit/{name}/sample.npz",
        facts="<results>/audit/{name}/facts.json",
    output:
        rows="<results>/audit/{name}/methods/{method}.csv",
        per_user="<results>/audit/{name}/methods/{method}.npz",
    log:
        "<logs>/audit_tune/{name}/{method}.log",
    benchmark:
        "<timings>/audit_tune/{name}/{method}.tsv"
    priority: 5
    params:
        run=lambda w: script("audit/tune", module_of(w.method)),
        seed=config["seed"],
        settings=own_settings("max_loss", "objective"),
    message:
        "trying {wildcards.method}"
    shell:
        "{params.run} --method {wildcards.method} --sample {input.sample:q} "
        "--facts {input.facts:q} --seed {params.seed} --settings {params.settings:q} "
        "--rows {output.rows:q} --per-user {output.per_user:q} --log {log:q}"


rule audit_trend:
    """With a split by time, try the trend on the best methods. Join the rows of all."""
    input:
        sample="<results>/audit/{name}/sample.npz",
        rows=expand("<results>/audit/{{name}}/methods/{m}.csv", m=AUDITED),
        per_user=expand("<results>/audit/{{name}}/methods/{m}.npz", m=AUDITED),
    output:
        metrics="<results>/audit/{name}/metrics.csv",
        choices="<results>/audit/{name}/choices.json",
    log:
        "<logs>/audit_trend/{name}.log",
    benchmark:
        "<timings>/audit_trend/{name}.tsv"
    priority: 5
    params:
        run=lambda w: script("audit/trend", *AUDITED_CODE),
        seed=config["seed"],
        settings=own_settings("max_loss", "objective"),
    message:
        "comparing the methods, with the trend if there are times"
    shell:
        "{params.run} --sample {input.sample:q} --rows {input.rows:q} "
        "--per-user {input.per_user:q} --seed {params.seed} --settings {params.settings:q} "
        "--metrics {output.metrics:q} --choices {output.choices:q} --log {log:q}"


rule audit_advise:
    """Re-rank within each budget, and find who gains and who pays."""
    input:
        sample="<results>/audit/{name}/sample.npz",
        facts="<results>/audit/{name}/facts.json",
        options="<results>/audit/{name}/options.npz",
        metrics="<results>/audit/{name}/metrics.csv",
        choices="<results>/audit/{name}/choices.json",
    output:
        advice="<results>/audit/{name}/advice.json",
        costs="<results>/audit/{name}/costs.csv",
        effects="<results>/audit/{name}/effects.csv",
        rules="<results>/audit/{name}/rules.csv",
        groups="<results>/audit/{name}/by_group.csv",
        gains="<results>/audit/{name}/item_gains.csv",
    log:
        "<logs>/audit_advise/{name}.log",
    benchmark:
        "<timings>/audit_advise/{name}.tsv"
    priority: 5
    params:
        run=lambda w: script("audit/advise", *AUDITED_CODE),
        seed=config["seed"],
        settings=own_settings("validation_users"),  # a budget needs all the evidence
    message:
        "re-ranking"
    shell:
        "{params.run} --sample {input.sample:q} --facts {input.facts:q} "
        "--choices {input.choices:q} --seed {params.seed} --settings {params.settings:q} "
        "--metrics {input.metrics:q} --advice {output.advice:q} --costs {output.costs:q} "
        "--options {input.options:q} --effects {output.effects:q} --rules {output.rules:q} "
        "--groups {output.groups:q} --gains {output.gains:q} --log {log:q}"


rule audit_diagnose:
    """Both mechanisms of unfairness in PCA, and Item AUC against rank."""
    input:
        sample="<results>/audit/{name}/sample.npz",
        vanilla="<results>/audit/{name}/methods/vanilla.csv",
    output:
        mechanisms="<results>/audit/{name}/mechanisms.csv",
        auc="<results>/audit/{name}/auc.csv",
        each_item="<results>/audit/{name}/item_diagnosis.csv",
    log:
        "<logs>/audit_diagnose/{name}.log",
    benchmark:
        "<timings>/audit_diagnose/{name}.tsv"
    params:
        run=script("audit/diagnose"),
        seed=config["seed"],
    message:
        "re-ranking, and examining PCA"
    shell:
        "{params.run} --sample {input.sample:q} --vanilla {input.vanilla:q} --seed {params.seed} "
        "--mechanisms {output.mechanisms:q} --auc {output.auc:q} --items {output.each_item:q} "
        "--log {log:q}"


rule audit_deploy:
    """Fit the advised model on all the data, and write it and its lists."""
    input:
        data="<results>/audit/{name}/data.npz",
        options="<results>/audit/{name}/options.npz",
        advice="<results>/audit/{name}/advice.json",
    output:
        delivery="<results>/audit/{name}/delivery.json",
        model="<results>/audit/{name}/model.npz",
        lists="<results>/audit/{name}/lists.csv",
    log:
        "<logs>/audit_deploy/{name}.log",
    benchmark:
        "<timings>/audit_deploy/{name}.tsv"
    threads: lambda w: min(8, 1 + unpacked_mb(w) // 50)
    params:
        run=lambda w: script("audit/deploy", *AUDITED_CODE),
        seed=config["seed"],
        settings=own_settings(),
    message:
        "fitting on all the data, and making every user's list"
    shell:
        "{params.run} --data {input.data:q} --advice {input.advice:q} --seed {params.seed} "
        "--settings {params.settings:q} --model {output.model:q} --lists {output.lists:q} "
        "--options {input.options:q} --delivery {output.delivery:q} --log {log:q}"


rule audit_report:
    """The page, and the tables of items and groups."""
    input:
        data="<results>/audit/{name}/data.npz",
        sample="<results>/audit/{name}/sample.npz",
        facts="<results>/audit/{name}/facts.json",
        advice="<results>/audit/{name}/advice.json",
        options="<results>/audit/{name}/options.npz",
        delivery="<results>/audit/{name}/delivery.json",
        tables=expand(
            "<results>/audit/{{name}}/{t}.csv",
            t=["metrics", "costs", "effects", "rules", "by_group", "mechanisms", "auc"],
        ),
        by_item=expand("<results>/audit/{{name}}/item_{t}.csv", t=["diagnosis", "gains"]),
    output:
        each_item="<results>/audit/{name}/items.csv",
        groups="<results>/audit/{name}/groups.csv",
        page="<results>/audit/{name}/report.html",
    log:
        "<logs>/audit_report/{name}.log",
    benchmark:
        "<timings>/audit_report/{name}.tsv"
    priority: 10
    params:
        run=lambda w: script(
            "audit/report",
            *AUDITED_CODE,
            files=[*PACKAGE.glob("audit/templates/*"), *PACKAGE.glob("report/templates/*")],
        ),
        source=literal(filtered_source),
        given=literal(own_shop),
        seed=config["seed"],
        settings=own_settings(),
    shell:
        "{params.run} --data {input.data:q} --sample {input.sample:q} --facts {input.facts:q} "
        "--advice {input.advice:q} --tables {input.tables:q} --by-item {input.by_item:q} "
        "--source {params.source:q} --seed {params.seed} --settings {params.settings:q} "
        "--items {output.each_item:q} --groups {output.groups:q} --page {output.page:q} "
        "--options {input.options:q} --delivery {input.delivery:q} --given {params.given:q} --log {log:q}"
