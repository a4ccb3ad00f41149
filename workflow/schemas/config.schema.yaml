$schema: https://json-schema.org/draft/2020-12/schema
description: The workflow's settings. config/README.md explains them. No unknown key passes.

$defs:
  count: &count {type: integer, minimum: 1}
  whole: &whole {type: integer, minimum: 0}
  rank: &rank {type: integer, minimum: 1, maximum: 10000}
  number: &number {type: number}
  amount: &amount {type: number, minimum: 0}
  positive: &positive {type: number, exclusiveMinimum: 0}
  share: &share {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  text: &text {type: string, minLength: 1}
  column: &column {type: [string, integer]}
  list: &list {type: array, minItems: 1, uniqueItems: true}
  counts: &counts {<<: *list, items: *count}
  ranks: &ranks {<<: *list, items: *rank}
  amounts: &amounts {<<: *list, items: *amount}
  pair: &pair {type: array, minItems: 2, maxItems: 2, items: *amount}
  closed: &closed {type: object, additionalProperties: false}
  size: &size
    <<: *closed
    required: [users, items, draws]
    properties: {users: *count, items: *count, draws: *count}
  dot_product: &dot_product
    <<: *closed
    properties: {step: *positive, l2: *amount, start_below: *positive}

<<: *closed
properties:
  seed: *whole
  results: {type: string, pattern: "^[^{}]+$"}
  data_dir: {type: [string, "null"]}
  synthetic:
    type: [object, "null"]
    additionalProperties: false
    required: [lastfm, movielens, movielens_small]
    properties: {lastfm: *size, movielens: *size, movielens_small: *size}

  datasets:
    type: object
    propertyNames: {type: string, pattern: "^[A-Za-z0-9_][A-Za-z0-9_-]*$"}
    additionalProperties:
      <<: *closed
      required: [path]
      properties:
        path: *text
        user: *column
        item: *column
        value: *column
        name: *column
        names: *text
        encoding: *text
        delimiter: *text
        decimal: {enum: [".", ","]}
        header: {type: boolean}
        min_item_users: *count
        min_user_items: *count
        ranks: *ranks

  pca:
    <<: *closed
    properties:
      gamma: *number
      solver: {enum: [eigh, sdp]}
      preprocess:
        <<: *closed
        properties:
          lastfm:
            <<: *closed
            properties: {listeners_above: *whole, artists_above: *whole}
          movielens:
            <<: *closed
            properties:
              users: *count
              movies: *count
              per_genre: *count
              per_user: *count
              values: {type: array, minItems: 5, maxItems: 5, items: *number}
              ties: {enum: [classic, higher_id]}
      figure2_cuts: {enum: [lastfm, own]}
      medium_popularity:
        <<: *closed
        properties:
          lastfm: {<<: *pair, type: [array, "null"]}
          movielens: {<<: *pair, type: [array, "null"]}
      artists:
        <<: *closed
        properties:
          steepest_after: {<<: *list, items: *whole}
          window: *count
          named: {type: array, items: *text}
      robustness:
        <<: *closed
        properties:
          rank: *rank
          rank_step: *count
          shuffles: *count
          alphas: {<<: *list, items: {type: number, minimum: 0, exclusiveMaximum: 1}}
      bernoulli:
        <<: *closed
        properties:
          items: {<<: *count, maximum: 1000}
          least_p: *share
          draws: *count
          users: {<<: *list, items: {<<: *count, maximum: 10000000}}

  sdp:
    <<: *closed
    properties:
      solver: {enum: [scs, mosek, clarabel]}
      trace: {enum: [equal, at_most]}
      slack: {type: [number, "null"], minimum: 0}
      ranks: *ranks
      options: {type: object, additionalProperties: {type: [number, boolean, object]}}

  klmat:
    <<: *closed
    properties:
      published:
        <<: *closed
        properties:
          factors: *rank
          test_ratings: *count
          withheld_ratings: *whole
          users_per_round: *count
          ratings_per_user: *count
          rounds: *count
          baseline_rounds: *count
          step: *amount
          grid: {<<: *list, items: *positive}
          seeds: *count
      controlled:
        <<: *closed
        properties:
          factors: *rank
          step: *amount
          epochs: *whole
          test_share: *share
          list_length: *count
          relevant_from: *number
          clip: *pair
      seeds:
        <<: *closed
        properties: {movielens_small: *count, movielens: *count}
      betas: *amounts
      unstable_from: *positive
      lasso:
        <<: *closed
        properties: {penalty: *positive, max_iterations: *count}

  checks:
    <<: *closed
    properties:
      sdp_ranks:
        <<: *closed
        properties: {lastfm: *ranks, movielens: *ranks}
      error_bounds:
        <<: *list
        items:
          <<: *closed
          required: [rank, slack]
          properties: {rank: *rank, slack: *amount}
      theorems:
        <<: *closed
        properties:
          users: {<<: *list, items: {type: integer, minimum: 20}}
          draws: *count

  controls:
    <<: *closed
    properties:
      seeds: {type: integer, minimum: 2}
      user_share: *share
      constant: *number
      strengths: {<<: *amounts, contains: {const: 0}}
      temperature: *positive
      dot_product:
        <<: *closed
        properties: {movielens_small: *dot_product, movielens: *dot_product}
      skew:
        <<: *closed
        properties: {items: *counts, exponents: *amounts}

  comparison:
    <<: *closed
    properties:
      methods:
        <<: *list
        items: {type: string, pattern: "^[a-z0-9_]+$"}
        allOf:
          - contains: {const: most_popular}
          - contains: {const: vanilla}
      test_share: {<<: *share, maximum: 0.5}
      validation_share: {<<: *share, maximum: 0.4}
      list_length: *count
      max_users: *count
      training:
        <<: *closed
        properties: {factors: *rank, step: *amount, epochs: *whole}
      grid:
        <<: *closed
        properties:
          rank: *ranks
          gamma: {<<: *list, items: *number}
          ridge: {<<: *list, items: *positive}
          beta: *amounts
          strength: *amounts
      fixed:
        <<: *closed
        properties: {rank: *rank, ridge: *positive}
