# This study's settings. workflow/rules/config.schema.yaml defines the kinds of value.
properties:
  controls:
    properties:
      strengths: {$ref: "#amounts", contains: {const: 0}}
      temperature: {$ref: "#positive"}
      dot_product:
        properties:
          movielens_small: &dot
            properties: {step: {$ref: "#positive"}, l2: {$ref: "#amount"}, start_below: {$ref: "#positive"}}
          movielens: *dot
