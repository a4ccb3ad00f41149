# This study's settings. workflow/rules/config.schema.yaml defines the kinds of value.
properties:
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
        min_item_users: {$ref: "#count"}
        min_user_items: {$ref: "#count"}
        ranks: {$ref: "#ranks"}
