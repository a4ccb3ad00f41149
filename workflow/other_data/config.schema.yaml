# This study's settings. workflow/rules/config.schema.yaml defines the kinds of value.
properties:
  other_data:
    properties:
      datasets: {$ref: "#list", items: {$ref: "#text"}}
      cut: &cut {enum: [top, spread]}
      max_items: &items {type: integer, minimum: 20, maximum: 2000}
      max_users: &users {type: integer, minimum: 50, maximum: 20000}
  datasets:
    additionalProperties:
      properties: {cut: *cut, max_items: *items, max_users: *users, ratings: {type: boolean}}
