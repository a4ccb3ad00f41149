# This study's settings. workflow/rules/config.schema.yaml defines the kinds of value.
properties:
  klmat:
    properties:
      published:
        properties:
          factors: {$ref: "#rank"}
          test_ratings: {$ref: "#count"}
          withheld_ratings: {$ref: "#whole"}
          users_per_round: {$ref: "#count"}
          ratings_per_user: {$ref: "#count"}
          rounds: {$ref: "#count"}
          baseline_rounds: {$ref: "#count"}
          step: {$ref: "#amount"}
          grid: {$ref: "#list", items: {$ref: "#positive"}}
          seeds: {$ref: "#count"}
      controlled:
        properties:
          factors: {$ref: "#rank"}
          step: {$ref: "#amount"}
          epochs: {$ref: "#whole"}
          test_share: {$ref: "#share"}
          list_length: {$ref: "#count"}
          relevant_from: {$ref: "#number"}
          clip: {$ref: "#pair"}
      seeds:
        properties:
          movielens_small: {$ref: "#count"}
          movielens: {$ref: "#count"}
          own: {type: integer, minimum: 2}
      betas: {$ref: "#amounts"}
      unstable_from: {$ref: "#positive"}
      lasso:
        properties: {penalty: {$ref: "#positive"}, max_iterations: {$ref: "#count"}}

  controls:
    properties:
      constant: {$ref: "#number"}
      active_penalty:
        properties:
          lasso_penalty: {$ref: "#positive"}
          alpha: {$ref: "#positive"}
          betas: {$ref: "#list", items: {$ref: "#positive"}}
          further_betas: {type: array, items: {$ref: "#positive"}}
      skew:
        properties: {items: {$ref: "#counts"}, exponents: {$ref: "#amounts"}}
