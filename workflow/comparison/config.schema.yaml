# This study's settings. workflow/rules/config.schema.yaml defines the kinds of value.
properties:
  comparison:
    properties:
      datasets: {$ref: "#list", items: {$ref: "#text"}}
      methods:
        $ref: "#list"
        items: {type: string, pattern: "^[A-Za-z0-9_.]+$"}
        allOf:
          - contains: {const: most_popular}
          - contains: {const: vanilla}
      test_share: {$ref: "#share", maximum: 0.5}
      validation_share: {$ref: "#share", maximum: 0.4}
      list_length: {$ref: "#count"}
      splits: {$ref: "#count"}
      max_users: {$ref: "#count"}
      validation_users: {$ref: "#count"}
      training:
        properties: {factors: {$ref: "#rank"}, step: {$ref: "#amount"}, epochs: {$ref: "#whole"}}
      grid: # any setting that a method sweeps
        additionalProperties: {$ref: "#list", items: {type: [number, boolean, "null"]}}
        properties: {rank: {$ref: "#ranks"}}
      fixed:
        type: object
        additionalProperties: {$ref: "#number"}
      frontier:
        properties:
          method: {type: string, pattern: "^[A-Za-z0-9_.]+$"}
          depth: {$ref: "#count"}
          rerankers: {$ref: "#list", items: {type: string, pattern: "^[A-Za-z0-9_.]+$"}}
          values: {type: object, additionalProperties: {$ref: "#amounts"}}
          budgets: {$ref: "#list", items: {$ref: "#share"}}
          losses: {$ref: "#list", items: {$ref: "#share"}}
          gammas: {$ref: "#list", items: {$ref: "#number"}}
          betas: {type: array, uniqueItems: true, items: {$ref: "#amount"}}
