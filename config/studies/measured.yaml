# Our default method beside three baselines on measured data. docs/public-data.md describes the sets.
studies:
  measured:
    experiments:
      sets:
        model: measured
        public: measured
        grid:
          set:
            BT20: { name: BT20 }
            MCF7: { name: MCF7 }
            hpn-insilico: { name: hpn-insilico }
            yeast: { name: yeast }
            thp1: { name: thp1 }
            venturelli: { name: venturelli }
            renge: { name: renge }
            cytometry: { name: cytometry }
        batch_size: 4
        methods: &methods { auto: {}, spearman: {}, lasso: {}, random-forest: { options: { trees: 20 } } }
      tests:
        model: measured
        public: measured
        grid: &tested { set: { BT20: { name: BT20 }, MCF7: { name: MCF7 }, yeast: { name: yeast } } }
        tests:
          swapped: { swapped: {} }
          shuffled: { shuffled: {} }
          first-half: { halves: { half: 0 } }
          second-half: { halves: { half: 1 } }
        batch_size: 8
        methods: # the halves test probabilities, which the baselines do not give
          auto: {}
          spearman: &nulls { only: { test: [swapped, shuffled] } }
          lasso: *nulls
          random-forest: { <<: *nulls, options: { trees: 20 } }
      planted:
        model: measured
        public: measured
        grid: *tested
        tests: { plain: { planted: {} }, loading: { planted: { loading: 0.5 } } }
        replicates: 4
        methods: *methods

    outputs:
      overview:
        title: Measured time courses at a glance
        caption: >-
          From the figures that follow. (a) Edges called where each node's courses were dealt out afresh, so that all are
          false. (b) Finding edges that were planted in measured courses. (c) Ranking the edges of each set's reference;
          0.5 is chance. (d) Predicting an experiment that the fit did not see; below 1 is better than every naive
          guess. Bars are one standard error. All these sets were used in development.
        uses: [sets, tests, planted]
        inputs:
          ranking: measured/ranking.tsv
          challenges: measured/challenge_trials.tsv
          inhibitors: measured/inhibitor_trials.tsv
          left_out: measured/left_out_trials.tsv
      ranking:
        title: Ranking the edges of measured networks
        caption: >-
          AUROC over the pairs that each reference judges; 0.5 is chance. For BT20 and MCF7 it is HPN-DREAM's score 1A,
          which judges only what lies downstream of mTOR. The references are incomplete and reward indirect effects. That
          of venturelli is the authors' own fit, in which some species inhibit nearly all others; shares of a total cannot
          show such an effect, and the mean leaves this set out. hpn-insilico is simulated, by the challenge.
          Published results are the challenge's best teams, as quoted from its leaderboards, and RENGE's
          network, scored here. The random forest has 20 trees a node. Bars are one standard error over target nodes.
        uses: [sets]
        inputs: &folder { folder: public/measured }
        options: &ranking
          quoted: { BT20: 0.776, MCF7: 0.871, hpn-insilico: 0.764 }
          apart: [venturelli]
      ranking_scores:
        title: Scores on measured networks
        caption: The numbers of the figure on ranking, with average precision beside chance, and CPU time.
        kind: table
        script: ranking:table
        uses: [sets]
        inputs: *folder
        options: *ranking
      tests:
        title: Four tests that need no reference
        caption: >-
          (a) Each node's courses are dealt out to the experiments afresh, so every call is false. (b) Each course's
          samples are put in a random order, so time gives no direction. A method that calls nothing passes both, so
          read them beside the counts in the next table. (c) Of auto's edges over 0.9 in one half of the experiments,
          the share over 0.5 with the same sign in the other. (d, e) A random tree of 14 edges is planted
          in 15 swapped nodes, with or without a loading factor for each sample. Bars are one standard error in (d), and
          Wilson's 95 % intervals in (c) and (e). A missing point had no edge over 0.9.
        uses: [sets, tests, planted]
      test_counts:
        title: Calls on real, swapped and shuffled data
        caption: Edges called between distinct nodes, and how many of those over 0.9 in a half come back in the other.
        kind: table
        script: tests:table
        uses: [sets, tests]
      challenge_trials:
        kind: data
        title: Scores on HPN-DREAM's challenges
        caption: A row for each line, measure and method.
        script: trials:challenges
        uses: [sets]
        inputs: *folder
        options: { fit: { method: auto } }
      inhibitor_trials:
        kind: data
        title: Errors on the cytometry set's withheld inhibitors
        caption: A row for each measure and method.
        script: trials:inhibitors
        uses: [sets]
        inputs: *folder
        options: &fit { fit: { method: auto, checks: false } } # the reality checks change no prediction
      left_out_trials:
        kind: data
        title: Errors on left-out experiments
        caption: A row for each set.
        script: trials:left_out
        uses: [sets]
        inputs: *folder
        options:
          <<: *fit
          sets: # thp1 is one experiment, and so has none to leave out
            BT20: {}
            MCF7: {}
            hpn-insilico: {}
            renge: { folds: 5 }
            yeast: {}
            cytometry: { lines: 12 }
            ecoli: { most_variable: 50, folds: 3 }
            venturelli: {}
            cdiff: { folds: 5 }
            sw620: { folds: 2 }
      prediction:
        title: Predicting experiments that the fit did not see
        caption: >-
          Our results are coloured. (a) HPN-DREAM's ranking of the nodes that an mTOR inhibitor changed. (b) Its
          prediction of their log2 levels, here from a block of mTOR to 10 %. (c) The same with FGF1 and HGF swapped, as
          the challenge's scorer swapped them in the one submission that can be checked. (d) Arcsinh levels in the
          cytometry set, beside four naive guesses. (e) A fifth of the experiments at a time is withheld and predicted
          from its first sample; below 1 is better than every naive guess. Here cytometry has 12 lines and ecoli its 50
          most variable genes. (f) The bands of (b) and (d). Error bars are one standard error, over nodes in (a) and over
          experiments in (e).
        uses: [sets]
        inputs:
          challenges: measured/challenge_trials.tsv
          inhibitors: measured/inhibitor_trials.tsv
          left_out: measured/left_out_trials.tsv
        options:
          quoted:
            1A: { best team: { BT20: 0.776, MCF7: 0.871 }, median team: { BT20: 0.556, MCF7: 0.528 } }
            2A, stimuli swapped: { best team: { BT20: 0.375, MCF7: 0.522 }, median team: { BT20: 0.461, MCF7: 0.679 } }

    # One small set, through every stage and one figure.
    miniature:
      experiments:
        planted: ~
        tests:
          grid: &small { set: { hpn-insilico: { name: hpn-insilico } } }
          methods: &quick { auto: { options: { checks: false } }, lasso: ~, random-forest: ~ }
        sets: { grid: *small, methods: *quick }
      outputs:
        { ranking: { options: { apart: [] } }, overview: ~, ranking_scores: ~, tests: ~, challenge_trials: ~,
          inhibitor_trials: ~, left_out_trials: ~, prediction: ~ }
