# This study's settings. workflow/rules/config.schema.yaml defines the kinds of value.
properties:
  audit:
    properties:
      max_loss: {$ref: "#amount", exclusiveMaximum: 1}
      objective: {enum: [takers, kl, gini, null]}
      split: {enum: [random, time, last, null]}
      methods:
        $ref: "#list"
        items: {type: string, pattern: "^[A-Za-z0-9_.]+$"}
        allOf:
          - contains: {const: most_popular}
          - contains: {const: vanilla}
      test_share: {$ref: "#share", maximum: 0.5}
      validation_share: {$ref: "#share", maximum: 0.4}
      list_length: {$ref: "#count"}
      max_users: {$ref: "#count"}
      validation_users: {$ref: "#count"}
      max_interactions: {$ref: "#count"}
      grid:
        additionalProperties: {$ref: "#list", items: {type: [number, boolean, "null"]}}
        properties: {rank: {$ref: "#ranks"}}
  datasets:
    type: object
    propertyNames: {type: string, pattern: "^[A-Za-z0-9_][A-Za-z0-9_-]*$"}
    additionalProperties:
      required: [path]
      properties:
        path: {$ref: "#text"}
        user: {$ref: "#column"}
        item: {$ref: "#column"}
        value: {$ref: "#column"}
        time: {$ref: "#column"}
        event: {$ref: "#column"}
        keep_events: {$ref: "#text"}
        name: {$ref: "#column"}
        names: {$ref: "#text"}
        names_id: {$ref: "#column"}
        encoding: {$ref: "#text"}
        delimiter: {$ref: "#text"}
        decimal: {enum: [".", ","]}
        header: {type: boolean}
        backslash: {type: boolean}
        adjacency: {type: boolean}
        skip_anonymous: {type: boolean}
        skip_no_item: {type: boolean}
        guests: {type: [string, integer]}
        fill_down: {type: boolean}
        catalogue: {$ref: "#text"}
        groups: {$ref: "#text"}
        group: {$ref: "#column"}
        fill_groups: {type: boolean}
        across: {enum: [items, groups]}
        shares: {$ref: "#text"}
        max_per_group: {$ref: "#count"}
        limits: {$ref: "#text"}
        exclude: {$ref: "#text"}
        sold_since: {type: [string, number]}
        at: {type: [string, number]}
        not_lists: {type: boolean}
        min_item_users: {$ref: "#count"}
        min_user_items: {$ref: "#count"}
        ranks: {$ref: "#ranks"}
