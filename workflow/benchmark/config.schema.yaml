# This study's settings. workflow/rules/config.schema.yaml defines the kinds of value.
properties:
  benchmark:
    properties:
      methods: {$ref: "#list", items: {type: string, pattern: "^[A-Za-z0-9_.]+$"}}
      validation_share: {$ref: "#share", maximum: 0.4}
      validation_users: {$ref: "#count"}
      grid:
        additionalProperties: {$ref: "#list", items: {type: [number, boolean, "null"]}}
        properties: {rank: {$ref: "#ranks"}}
      datasets:
        type: object
        propertyNames: {enum: [gowalla, yelp2018]}
        additionalProperties:
          properties:
            rerank: {$ref: "#text"}
            given:
              type: object
              additionalProperties: {type: object, additionalProperties: {$ref: "#number"}}
      shop:
        properties:
          rerank: {$ref: "#text"}
          cuts: &dates {type: array, uniqueItems: true, items: {type: string, pattern: '^\d{4}-\d\d-\d\d$'}}
      films:
        properties: {cuts: *dates}
      target_gini: {type: [number, "null"], exclusiveMinimum: 0, exclusiveMaximum: 1}
      frontier:
        properties:
          depth: {$ref: "#count"}
          rerankers: {$ref: "#list", items: {type: string, pattern: "^[A-Za-z0-9_.]+$"}}
          values: {type: object, additionalProperties: {$ref: "#amounts"}}
          budgets: {$ref: "#list", items: {$ref: "#share"}}
          losses: {$ref: "#list", items: {$ref: "#share"}}
