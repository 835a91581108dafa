# The part of the study beyond the papers that helps to plan an experiment.
studies:
  beyond:
    experiments:
      strength:
        model: sparse-linear
        options: { nodes: 6, regulators: 1.5, points: 7 }
        grid:
          inhibition: # per cent
            "10": { remaining: 0.9 }
            "25": { remaining: 0.75 }
            "50": { remaining: 0.5 }
            "75": { remaining: 0.25 }
            "100": { remaining: 0 }
        replicates: 12
        noise: { levels: [0.1] }
        methods: { dlmra-ml: {}, bayes: {} }
        miniature:
          options: { nodes: 3, regulators: 1 }
          grid: { inhibition: { "25": { remaining: 0.75 }, "100": { remaining: 0 } } }
          replicates: 2
      size:
        model: sparse-linear
        options: { regulators: 1 }
        grid: { nodes: [2, 3, 5, 10, 20, 50] }
        replicates: 3
        noise: { levels: [0.1] }
        methods: { dlmra-ml: {}, bayes: {} }
        miniature: { grid: { nodes: [2, 3] }, replicates: 2 }
      oscillator:
        model: oscillator
        options: { points: 16 }
        grid: { per_period: [1.2, 2.5, 4.0, 8.0, 16.0] }
        replicates: 10
        noise: { levels: [0.1] }
        methods: { auto: {}, dlmra-ml: {}, bayes: {} }
        miniature: { grid: { per_period: [2.5, 8.0] }, replicates: 2 }
      courses:
        model: netsim
        grid:
          split:
            1x100: { courses: 1, points: 100 }
            2x50: { courses: 2, points: 50 }
            5x20: { courses: 5, points: 20 }
            10x10: { courses: 10, points: 10 }
            25x4: { courses: 25, points: 4 }
        replicates: 6
        noise: { levels: [0.2] }
        methods: { bayes: {}, lasso: {} }
        miniature:
          options: { nodes: 4 }
          grid: { split: { 2x10: { courses: 2, points: 10 }, 5x4: { courses: 5, points: 4 } } }
          replicates: 2

    outputs:
      design_trials:
        kind: data
        title: Trials of three ways to spend a budget
        caption: A row for each network, strategy and budget.
        options:
          model: random-linear
          pilot: { nodes: 3, points: 5 }
          noise: 0.1
          networks: 20
          budgets: [12, 24, 48, 96]
          seed: 0
        miniature: { options: { networks: 2, budgets: [12, 24] } }
      design:
        title: Designed against even sampling
        caption: >-
          Random linear networks of 3 nodes, after a pilot of 20 samples with 10 % noise. The design sees only the pilot's
          fit; even and random sampling repeat its four experiments. (a) The error of dlmra-ml on all samples. (b) The
          difference on the same networks. Bands are 95 % intervals of the mean.
        inputs: { trials: beyond/design_trials.tsv }
      strength:
        title: Accuracy against the strength of inhibition
        caption: >-
          Sparse linear networks of 6 nodes under paper A's design, with 7 points and 10 % noise. An edge is found if it is
          called with the right sign. Bands are 95 % intervals of the mean over networks.
        uses: [strength]
      size:
        title: Accuracy and time against the number of nodes
        caption: >-
          Sparse linear networks with one regulator a node, a knockout of each node, 11 points and 10 % noise. Time is on
          one core, after compilation. Bands are 95 % intervals of the mean over networks, and in (c) their range.
        uses: [size]
      oscillator:
        title: A sustained oscillator against the rate of sampling
        caption: >-
          Three nodes repress one another in a ring, and each is halved in turn. Every course has 16 points with 10 %
          noise, so quicker sampling covers fewer cycles. (a) One exact course at the two extreme rates. (b, c) Calls
          between nodes; the cycle is aliased to the left of the grey line. Bands are 95 % intervals of the mean.
        uses: [oscillator]
      prior_trials:
        kind: data
        title: Fits with right and wrong prior knowledge
        caption: A row for each network and set of stated edges.
        uses: [strength]
        options: { method: dlmra-ml, key: { inhibition: "25" }, shares: [0.5, 1.0] }
        miniature: { options: { shares: [1.0] } }
      priors:
        title: The gain from right priors and the harm from wrong ones
        caption: >-
          The networks of the figure on strength, at 25 % inhibition, fitted by dlmra-ml. It is told that some edges are
          likely or required; these are drawn from the true edges (right) or the absent ones (wrong). Scores include the
          stated edges. Bands are 95 % intervals of the mean.
        inputs: { trials: beyond/prior_trials.tsv }
      courses:
        title: Courses against points at a fixed number of samples
        caption: >-
          NetSim networks of 10 nodes with 20 % noise. 100 samples are split among courses of equal duration, each from
          its own random state. Bands are 95 % intervals of the mean over networks.
        uses: [courses]
