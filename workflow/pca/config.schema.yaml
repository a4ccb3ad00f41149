# This study's settings. workflow/rules/config.schema.yaml defines the kinds of value.
properties:
  pca:
    properties:
      gamma: {$ref: "#number"}
      solver: {enum: [eigh, sdp]}
      preprocess:
        properties:
          lastfm:
            properties: {listeners_above: {$ref: "#whole"}, artists_above: {$ref: "#whole"}}
          movielens:
            properties:
              users: {$ref: "#count"}
              movies: {$ref: "#count"}
              per_genre: {$ref: "#count"}
              per_user: {$ref: "#count"}
              values: {type: array, minItems: 5, maxItems: 5, items: {$ref: "#number"}}
              ties: {enum: [classic, higher_id]}
      figure2_cuts: {enum: [lastfm, own]}
      medium_popularity:
        properties:
          lastfm: {type: [array, "null"], minItems: 2, maxItems: 2, items: {$ref: "#amount"}}
          movielens: {type: [array, "null"], minItems: 2, maxItems: 2, items: {$ref: "#amount"}}
      artists:
        properties:
          steepest_after: {$ref: "#list", items: {$ref: "#whole"}}
          window: {$ref: "#count"}
          named: {type: array, items: {$ref: "#text"}}
      robustness:
        properties:
          rank: {$ref: "#rank"}
          rank_step: {$ref: "#count"}
          shuffles: {$ref: "#count"}
          alphas: {$ref: "#list", items: {type: number, minimum: 0, exclusiveMaximum: 1}}
      bernoulli:
        properties:
          items: {$ref: "#count", maximum: 1000}
          least_p: {$ref: "#share"}
          draws: {$ref: "#count"}
          users: {$ref: "#list", items: {$ref: "#count", maximum: 10000000}}

  sdp:
    properties:
      solver: {enum: [scs, mosek, clarabel]}
      trace: {enum: [equal, at_most]}
      slack: {type: [number, "null"], minimum: 0}
      ranks: {$ref: "#ranks"}
      options: {type: object, additionalProperties: {type: [number, boolean, object]}}

  checks:
    properties:
      sdp_ranks:
        properties: {lastfm: {$ref: "#ranks"}, movielens: {$ref: "#ranks"}}
      error_bounds:
        $ref: "#list"
        items:
          required: [rank, slack]
          properties: {rank: {$ref: "#rank"}, slack: {$ref: "#amount"}}
      theorems:
        properties:
          users: {$ref: "#list", items: {type: integer, minimum: 20}}
          draws: {$ref: "#count"}

  controls:
    properties:
      seeds: {type: integer, minimum: 2}
      splits: {type: integer, minimum: 2}
      user_share: {$ref: "#share"}
