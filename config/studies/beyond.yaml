# Our methods, with their defaults, on both papers' experiments and on public data. The papers' own methods are read
# from study_a and study_b wherever those have fitted them.
studies:
  beyond:
    experiments:
      random:
        data: study_a/random
        only: { design: [two, three], noise: [0.1, 0.2, 0.5], points: [11] }
        # The reality checks change no weight, so they are left out where only weights are compared.
        methods: &weights { dlmra-ml: {}, bayes: &unchecked { options: { checks: false } }, auto: *unchecked }

      authors:
        model: dlmra-authors
        public: dlmra-authors
        grid:
          nodes: [2, 3]
          network:
            [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29,
            30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50]
          points: [11]
          level: [0.1, 0.2, 0.5]
        methods: { <<: *weights, dlmra: &no_intervals { options: { bootstrap: 0 } } }

      loops:
        data: study_a/loops
        only: { noise: [0.1, 0.2, 0.5], copy: [0] }
        methods: &ours { dlmra-ml: {}, bayes: {}, auto: {} }
      sirna:
        model: feed-forward-loop
        options: { remaining_between: [0.2, 0.5], times: [0, 0.5, 1, 2, 4, 8] }
        grid: { loop: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16] }
        noise: { levels: [0.1, 0.2], repeats: 3 }
        methods: { <<: *ours, dlmra: {} }
      cascade:
        data: study_a/cascade
        methods: *ours
      cells:
        data: study_a/cells
        only: { points: [11], noise: [0.1, 0.2, 0.5] }
        methods: { auto: *unchecked }

      netsim:
        model: netsim
        pool: groups # the networks of study_b/groups
        options: { edges: [9, 18], points: 10 }
        grid: { courses: [1, 5, 10, 20] }
        replicates: 10
        noise: { levels: [0.2] }
        methods: { auto: {}, lasso: {}, random-forest: { only: { courses: [10] } } }
      scaling:
        data: study_b/scaling
        only: { replicate: [0] }
        methods: { auto: {} }
      sparse:
        model: sparse-linear
        replicates: 2
        noise: { levels: [0.1] }
        methods: { <<: *ours, lasso: {}, random-forest: {} }

      dream4:
        model: dream4
        public: dream4
        grid:
          size: [10]
          window: &windows { given: { treated_until: 500 }, withheld: {} }
          network: [1, 2, 3, 4, 5]
        methods: &every # without knockdowns auto is bayes
          auto: {}
          dlmra-ml: {}
          dlmra: *no_intervals
          lasso: {}
          random-forest: {}
          stepwise: {}
          pls-broken-stick: {}
          pls-bartlett: {}
          tsni-integral: {}
          td-aracne: {}
      dream4_large:
        model: dream4
        public: dream4
        grid: { size: [100], window: *windows, network: [1, 2, 3, 4, 5] }
        batch_size: 5
        methods: # the linear fits stop short of this size
          auto: {}
          lasso: {}
          random-forest: { options: { trees: 10 }, only: { window: [given] } }
          stepwise: {}
          pls-broken-stick: {}
          pls-bartlett: {}
          tsni-integral: {}
          td-aracne: { only: { window: [given] } }
      dream3:
        data: study_b/dream3
        methods: *every
      irma:
        data: study_b/irma
        methods: *every

    outputs:
      linear:
        title: Paper A's random networks
        caption: >-
          The data of Fig. 2e and 2f with 11 points. Means over the 50 networks, with one standard error. Only the
          weights F are scored, since not every method gives productions; a weight of zero counts as a wrong sign.
        uses: [random, study_a/random]
      authors:
        title: The networks that paper A's authors saved (development set)
        caption: >-
          The same on the authors' own noisy data with 11 points, beside the estimates that they saved. Here dlmra has
          its default options. Data of Sarmah et al. (2022).
        script: linear:authors
        uses: [authors]
        inputs: { saved: public/dlmra-authors }
      nonlinear:
        title: Paper A's loops, cascade and cell states
        caption: >-
          (a, b) Edges between the nodes of the 16 loops, from one noisy data set each; dlmra is the classifier of Fig.
          6e at a window fixed beforehand. (c, d) With knockdowns of 50 to 80 %, 6 uneven times and 3 replicates; dlmra
          has its default options. (e) The edges called in the exact Huang-Ferrell courses; a dashed one is false. (f)
          The random networks of Fig. 3d with 11 points; dlmra is told that they are proportions with rates up to 1, and
          auto is not. An edge is found if it is called with the right sign. Bars are one standard error over networks.
        uses: [loops, sirna, cascade, cells, study_a/observed_loops, study_a/cells]
        options: { fixed_window: 97.5 }
      netsim:
        title: Paper B's simulated networks
        caption: >-
          Means over networks at 20 % noise, with one standard error; panel b has one network a size. Our methods keep
          their defaults; without knockdowns auto is bayes. The black lines are the best of paper B's five methods at
          each point, tuned on the true networks (oracle) or on others (held-out). Chance is calling every pair for F,
          and a random ranking for AUPR.
        uses: [netsim, scaling]
        inputs: { groups: study_b/tuned_groups.tsv, scaling: study_b/tuned_scaling.tsv }
      public:
        title: Every method on DREAM4, DREAM3 and IRMA
        caption: >-
          Average precision from time courses alone. Bars are means, dots are networks (for IRMA, its two experiments)
          and the dotted line is chance. Defaults are chosen on the development sets, DREAM4 networks 1 and 2. "No
          window" withholds when the treatment ends. On all these sets auto is bayes. A blank row was not run. On 100
          genes the linear fits refuse, and the random forest is cut to 10 trees a gene.
        uses: &public [dream4, dream4_large, dream3, irma]
      public_scores:
        title: Scores on DREAM4, DREAM3 and IRMA
        caption: Means over networks, each beside chance. F is that of the edges that a method calls by default.
        kind: table
        script: public:table
        uses: *public
      calibration:
        title: Calibration on simulations
        caption: >-
          (a-c) Ordered pairs in six bins of their stated probability, with Wilson's 95 % intervals. A bin with fewer than
          five is not drawn. (d) How often a 95 % interval holds the true weight, with 11 points. The dotted lines are
          perfect calibration.
        uses: [netsim, sirna, sparse, random]
      public_calibration:
        title: Calibration on DREAM4 and DREAM3
        caption: >-
          Ordered pairs in six bins of their stated probability, with Wilson's 95 % intervals. A bin with fewer than five
          is not drawn. DREAM4 pools its networks of 10 and 100 genes.
        script: calibration:public
        uses: [dream4, dream4_large, dream3]
      speed:
        title: Accuracy against CPU time
        caption: >-
          Means over development networks, timed on one core after compilation. BINGO is quoted from a run outside this
          workflow, in Octave and on another machine.
        uses: [sparse, netsim, dream4, dream4_large]
        options:
          quoted:
            dream4: [{ method: BINGO (quoted), aupr: 0.753, seconds: 190 }]

    # Starting jobs is what costs time, so the miniature keeps one figure.
    miniature:
      experiments:
        { authors: ~, loops: ~, sirna: ~, cascade: ~, cells: ~, netsim: ~, scaling: ~, sparse: ~, dream4: ~,
          dream4_large: ~, dream3: ~, irma: ~ }
      outputs:
        { authors: ~, nonlinear: ~, netsim: ~, public: ~, public_scores: ~, calibration: ~, public_calibration: ~,
          speed: ~ }
