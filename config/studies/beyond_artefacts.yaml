# The part of the study beyond the papers that spoils clean simulations as a laboratory would.
studies:
  beyond:
    experiments:
      artefacts:
        model: sparse-linear
        options: { nodes: 6, positive: true }
        replicates: 5
        noise:
          levels: [0.1]
          repeats: 2
          artefacts:
            none: {}
            course-node-gains: { course-node-gains: {} }
            replicate-node-gains: { replicate-node-gains: {} }
            course-gains: { course-gains: {} }
            batches: { batches: { by: course } }
            flat-nodes: { flat-nodes: { count: 3 } }
            loading: { flat-nodes: { count: 3 }, loading: {} }
            copies: { copies: {} }
            outliers: { outliers: {} }
            floor: { floor: {} }
            shares: { shares: {} }
            logarithms: { logarithms: {} }
            counts: { counts: {} }
        methods: { auto: {}, dlmra: { options: { bootstrap: 20 } }, lasso: {} }
        miniature:
          options: { nodes: 3, regulators: 1 }
          replicates: 2
          noise:
            artefacts:
              { replicate-node-gains: ~, course-gains: ~, flat-nodes: ~, copies: ~, outliers: ~, floor: ~, shares: ~,
                logarithms: ~, counts: ~, course-node-gains: ~ }

    outputs:
      artefacts:
        title: Accuracy under laboratory artefacts
        caption: >-
          Sparse linear networks of 6 nodes, each knocked out, in 2 replicates with 10 % noise. Every row has the same
          networks and noise. Gains vary by 10 % (15 % for replicates), batches are 30 % apart, and loading varies by
          20 % on a panel with three flat nodes. Copies enter each course three times, 2 % of the values are tenfold
          outliers, and the floor reads the lowest 30 % as zero. Counts have a mean of 30. Bars are one standard error
          in (a), and Wilson's 95 % intervals in (b) and (c). Only auto gives probabilities.
        uses: [artefacts]
