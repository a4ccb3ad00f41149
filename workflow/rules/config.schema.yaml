$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  The shared settings, to which each study's schema adds its own. config/README.md explains them.
  Wherever `properties` are listed, no other key passes.

$defs:
  count: {$anchor: count, type: integer, minimum: 1}
  whole: {$anchor: whole, type: integer, minimum: 0}
  rank: {$anchor: rank, type: integer, minimum: 1, maximum: 10000}
  number: {$anchor: number, type: number}
  amount: {$anchor: amount, type: number, minimum: 0}
  positive: {$anchor: positive, type: number, exclusiveMinimum: 0}
  share: {$anchor: share, type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  text: {$anchor: text, type: string, minLength: 1}
  column: {$anchor: column, type: [string, integer]}
  list: {$anchor: list, type: array, minItems: 1, uniqueItems: true}
  counts: {$anchor: counts, $ref: "#list", items: {$ref: "#count"}}
  ranks: {$anchor: ranks, $ref: "#list", items: {$ref: "#rank"}}
  amounts: {$anchor: amounts, $ref: "#list", items: {$ref: "#amount"}}
  pair: {$anchor: pair, type: array, minItems: 2, maxItems: 2, items: {$ref: "#amount"}}

properties:
  seed: {$ref: "#whole"}
  results: {type: string, pattern: "^[^{}]+$"}
  data_dir: {type: [string, "null"]}
  check: {type: boolean}
  accept: {type: boolean}
  synthetic:
    type: [object, "null"]
    additionalProperties:
      required: [users, items, draws]
      properties: {users: {$ref: "#count"}, items: {$ref: "#count"}, draws: {$ref: "#count"}}
