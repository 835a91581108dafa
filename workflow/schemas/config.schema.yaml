$schema: https://json-schema.org/draft/2020-12/schema
description: The config of the netcourse workflow. config/README.md explains it by example.
type: object
additionalProperties: false
required: [seed, results, batch_size, miniature, require_public_data, studies, datasets]
properties:
  seed: { description: The base of every seed., type: integer, minimum: 0 }
  results: { description: The folder of all results., type: string, minLength: 1 }
  batch_size: { description: The most simulations that one job handles., $ref: "#/$defs/count" }
  miniature: { description: Use the miniature sizes and write under quick/., type: boolean }
  public_data: { description: "A mirror of the public data, as a folder or a URL.", type: [string, "null"] }
  require_public_data: { description: Whether public data that is out of reach is an error., type: boolean }
  studies:
    type: object
    propertyNames: { $ref: "#/$defs/identifier" }
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        title: { type: string }
        experiments:
          type: object
          propertyNames: { $ref: "#/$defs/identifier" }
          additionalProperties: { $ref: "#/$defs/experiment" }
        outputs:
          type: object
          propertyNames: { $ref: "#/$defs/identifier" }
          additionalProperties: { $ref: "#/$defs/output" }
  claims:
    description: What the papers say, by study, by the output that measures it, and by a name of its own.
    type: object
    additionalProperties:
      type: object
      additionalProperties:
        type: object
        additionalProperties: { $ref: "#/$defs/claim" }
  datasets:
    description: Your own data, by a name for its results folder.
    type: object
    propertyNames: { $ref: "#/$defs/label" }
    additionalProperties: { $ref: "#/$defs/dataset" }

$defs:
  count: { type: integer, minimum: 1 }
  identifier: { type: string, pattern: "^[A-Za-z][A-Za-z0-9_]*$" }
  label: { type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$" }

  options:
    description: Keywords of a model or method. Their names are checked against its function.
    type: object
    patternProperties:
      "^(nodes|points|courses|starts|bootstrap)$": { minimum: 0 }

  grid:
    description: Axes. Each lists values of the option of its name, or maps labels to options.
    type: object
    propertyNames:
      not:
        description: These are columns of the result tables.
        enum: [replicate, noise, copy, course, method, experiment, repeat, time, treatment, node, perturbed, remaining,
               value, scale, kind, source, target, weight, lower, upper, score, called, flag, linked, exists, f, seconds]
    patternProperties:
      "^(nodes|points|courses|starts|bootstrap)$": { $ref: "#/$defs/axis", items: { minimum: 0 } }
    additionalProperties: { $ref: "#/$defs/axis" }

  axis:
    type: [array, object]
    minItems: 1
    uniqueItems: true
    items: { type: [number, string, boolean] }
    minProperties: 1
    additionalProperties: { $ref: "#/$defs/options" }

  steps:
    description: Under each label, the functions to apply in turn, by name and with their options.
    type: object
    minProperties: 1
    propertyNames: { $ref: "#/$defs/label" }
    additionalProperties: { type: object, additionalProperties: { type: object } }

  only:
    description: Fit only the data sets whose key has one of these values.
    type: object
    additionalProperties: { type: array, minItems: 1 }

  experiment:
    type: object
    additionalProperties: false
    if: { required: [data] }
    then: { propertyNames: { enum: [data, only, methods] } }
    else: { required: [model] }
    dependentRequired: { bootstrap: [noise] }
    dependentSchemas: { bootstrap: { properties: { noise: { propertyNames: { enum: [levels, law, repeats] } } } } }
    properties:
      data: { description: "Another experiment, as study/name, whose data is fitted again.", type: string }
      model: { description: "A model's name, or module:function.", type: string }
      public: { description: The public data set that the model reads from its option `folder`., type: string }
      pool: { description: Experiments with one model and one pool draw the same networks., type: string }
      options: { $ref: "#/$defs/options" }
      grid: { $ref: "#/$defs/grid" }
      tests: { description: "Transforms of the data: swapped, shuffled, halves, planted.", $ref: "#/$defs/steps" }
      replicates: { description: How many networks are drawn., $ref: "#/$defs/count" }
      batch_size: { description: A lower limit than the global one for costly fits., $ref: "#/$defs/count" }
      noise:
        type: object
        additionalProperties: false
        required: [levels]
        properties:
          levels: { type: array, minItems: 1, uniqueItems: true, items: { type: number, minimum: 0 } }
          law: { enum: [proportional, median-of-three, node-spread] }
          repeats: { description: How often each value is measured., $ref: "#/$defs/count" }
          artefacts: { description: Laboratory artefacts on top of the noise., $ref: "#/$defs/steps" }
      bootstrap:
        type: object
        additionalProperties: false
        required: [copies, centre]
        properties:
          copies: { $ref: "#/$defs/count" }
          centre: { enum: [truth, observed] }
      only: { $ref: "#/$defs/only" }
      methods:
        type: object
        propertyNames: { $ref: "#/$defs/label" }
        additionalProperties:
          type: object
          additionalProperties: false
          properties:
            method: { description: "A method's name, or module:function; the label by default.", type: string }
            options: { $ref: "#/$defs/options" }
            sweep: { $ref: "#/$defs/grid" }
            only: { $ref: "#/$defs/only" }
            per_course: { description: Fit each course alone., type: boolean }

  output:
    type: object
    additionalProperties: false
    required: [title, caption]
    properties:
      title: { type: string }
      caption: { type: string }
      kind: { enum: [figure, table, data] }
      script: { description: "module or module:function in scripts/<study>/; <name>:build by default.", type: string }
      uses: { description: The experiments that it reads., type: array, items: { type: string } }
      inputs: { description: Other files under the results folder., type: object, additionalProperties: { type: string } }
      options: { description: Keywords of the function., type: object }

  claim:
    type: object
    additionalProperties: false
    required: [claim]
    anyOf: [{ required: [paper] }, { required: [not_testable] }]
    properties:
      claim: { type: string }
      paper: { type: [number, boolean, string] }
      bound:
        description: The paper states a bound and no value. Our whole interval must lie `above` that of a gain.
        enum: [at_least, at_most, above]
      rounding: { description: Half of the last printed digit., type: number, minimum: 0 }
      not_testable: { description: Why not., type: string }
      note: { type: string }
      if_differs: { description: The cause of a disagreement., type: string }
      control: { description: Another measurement that must agree for that cause to be shown., type: string }
      headline: { description: "The claim in plain words, for the top of the scorecard.", type: string }
      figure: { description: "The output to show beside the headline, if not the one that measures it.", type: string }

  dataset:
    type: object
    additionalProperties: false
    required: [files]
    properties:
      files: { type: array, minItems: 1, items: { type: string } }
      read:
        description: Keywords of netcourse.read.
        type: object
        propertyNames: { enum: [samples, scale, decimal, nodes, regulators, most_variable, columns, targets] }
      predict:
        description: Under a name for each prediction, keywords of Network.predict.
        type: object
        propertyNames: { $ref: "#/$defs/label" }
        additionalProperties:
          type: object
          propertyNames: { enum: [inhibit, block, treat, context, during, times, until, pretreated, level] }
      design:
        description: Under a name for each plan, keywords of netcourse.planning.design.design.
        type: object
        propertyNames: { $ref: "#/$defs/label" }
        additionalProperties:
          type: object
          required: [samples]
          propertyNames:
            enum: [samples, perturb, remaining, treat, contexts, aim, pair, times, until, experiments, replicates,
                   pretreated]
      compare:
        description: Under a name for each comparison, two contexts.
        type: object
        propertyNames: { $ref: "#/$defs/label" }
        additionalProperties: { type: array, items: { type: string }, minItems: 2, maxItems: 2 }
      methods:
        type: object
        propertyNames: { $ref: "#/$defs/label" }
        additionalProperties:
          type: object
          additionalProperties: false
          properties:
            method: { type: string }
            options: { $ref: "#/$defs/options" }
