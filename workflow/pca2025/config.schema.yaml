# This study's settings. workflow/rules/config.schema.yaml defines the kinds of value.
properties:
  pca2025:
    properties:
      gamma: {$ref: "#number"}
      preprocess:
        properties:
          lastfm:
            properties: {least_artists: {$ref: "#count"}, least_listeners: {$ref: "#count"}}
          movielens:
            properties: {least_ratings: {$ref: "#count"}, movies: {$ref: "#count"}}
      test_share: {$ref: "#share"}
      list_length: {$ref: "#count"}
      artists:
        properties:
          steepest_after: {$ref: "#list", items: {$ref: "#whole"}}
          window: {$ref: "#count"}
      dense_ranks: {$ref: "#ranks"}
      ranks: {$ref: "#ranks"}
      weighted_mf:
        properties:
          ranks: {$ref: "#ranks"}
          epochs: {$ref: "#count"}
          regularization: {$ref: "#positive"}
      ridges: {$ref: "#list", items: {$ref: "#positive"}}
      sweep:
        properties:
          rank: {$ref: "#rank"}
          gammas: {$ref: "#list", items: {$ref: "#number"}}
