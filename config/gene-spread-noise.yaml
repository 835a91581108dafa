# Paper B does not say what its "20 % noise" is a share of. The default is each value. This runs the whole study with
# the other reading, each gene's standard deviation over its course:
#   snakemake study_b --cores 2 --configfile config/gene-spread-noise.yaml
results: results/gene-spread-noise
studies:
  study_b:
    experiments:
      single: &spread { noise: { law: node-spread } }
      repeated: *spread
      consensus: *spread
      scaling: *spread
      groups: *spread
      comparable: *spread
      gene_spread: null
    outputs: { chance: null } # it compares the two readings
