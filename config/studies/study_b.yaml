# Every method fits each course alone and prunes nothing, so that the outputs named tuned_* can try every setting and
# every vote on the stored fits. Some experiments have more networks than the paper, so that chance decides fewer
# verdicts; `in_paper` is the paper's number. Where it studies one network, replicate 0 is shown.
studies:
  study_b:
    experiments:
      single:
        model: netsim
        options: { edges: [10, 20] }
        grid: { points: [10, 25, 50] }
        replicates: 60
        noise: { levels: [0, 0.2] }
        methods: &five
          stepwise: &stepwise { per_course: true, sweep: { p_enter: [0.01, 0.05, 0.1, 0.2, 0.35, 0.5] } }
          pls-broken-stick: &pls { per_course: true, options: { vip: 0, quantile: 0, standardised: true } }
          pls-bartlett: *pls
          tsni-integral: &tsni { per_course: true, sweep: { restk: [10] } }
          td-aracne: { per_course: true }
      repeated:
        model: netsim
        options: { edges: 19, courses: 20 }
        grid: { points: [10, 25, 50] }
        replicates: 5
        noise: { levels: [0, 0.2] }
        methods: *five
      consensus:
        model: netsim
        options: { edges: 19, courses: 20 }
        grid: { points: [50] }
        replicates: 20
        noise: &noisy { levels: [0.2] }
        methods: { pls-broken-stick: *pls, pls-bartlett: *pls, tsni-integral: *tsni, td-aracne: { per_course: true } }
      scaling:
        model: netsim
        options: { courses: 20, points: 50 }
        grid:
          nodes:
            5: { nodes: 5, edges: 8 }
            10: { nodes: 10, edges: 19 }
            15: { nodes: 15, edges: 23 }
            20: { nodes: 20, edges: 30 }
            30: { nodes: 30, edges: 44 }
            50: { nodes: 50, edges: 74 }
        replicates: 3
        noise: *noisy
        methods:
          <<: *five
          td-aracne: { per_course: true, only: { replicate: [0] } } # it has no option to tune
      groups:
        model: netsim
        pool: groups
        options: { edges: [9, 18], courses: 20 }
        grid: { points: [5, 10, 50] }
        replicates: 30
        noise: *noisy
        methods:
          <<: *five
          # The paper leaves these two out here. Ten points is the design that it recommends.
          stepwise: { <<: *stepwise, only: &advised { points: [10], replicate: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] } }
          td-aracne: { per_course: true, only: *advised }
        miniature: { replicates: 3, methods: { stepwise: null, td-aracne: null } }
      gene_spread: # the same networks, under the other reading of the paper's "20 % noise"
        model: netsim
        pool: groups
        options: { edges: [9, 18], courses: 20 }
        grid: { points: [10, 50] }
        replicates: 30
        noise: { levels: [0.2], law: node-spread }
        methods: &three { pls-broken-stick: *pls, pls-bartlett: *pls, tsni-integral: *tsni }
      comparable:
        model: netsim
        pool: comparable
        options: { edges: [12, 17], points: 21 }
        replicates: 20
        noise: *noisy
        methods: *three
      dream3:
        model: dream3
        public: dream3
        grid: { network: [Ecoli1, Ecoli2, Yeast1, Yeast2, Yeast3] }
        methods: *three
      irma:
        model: irma
        public: irma
        grid: { shift: [switch-on, switch-off] }
        methods: *three
      hela:
        model: hela
        public: hela
        options: {} # `reference: edges.tsv` scores against a network of your own
        methods: *three

    outputs:
      fig1:
        title: "Fig. 1: one network from one course and from fifteen"
        caption: >-
          A-D are the paper's panels, tuned against this very network. E and F take their settings from other
          networks. Signs are not scored.
        uses: [consensus]
        inputs: &consensus { tuned: study_b/tuned_consensus.tsv }
        options: { points: 50, noise: 0.2, courses: 15 }
      fig2:
        title: "Fig. 2: groups of courses"
        caption: >-
          Medians and their standard errors over 30 networks, with 50 points and 20 % noise. A-C are the paper's panels,
          in which each network is tuned against its own truth. D-F take their settings from the other networks. G-I
          are tuned and scored like A-C, but against an unrelated network, so they show what tuning alone achieves.
        inputs: &groups { tuned: study_b/tuned_groups.tsv }
        options: { points: 50, in_paper: 10 }
      fig3:
        title: "Fig. 3: courses and points"
        caption: >-
          Median F and its standard error over 30 networks, with 20 % noise. A-C are the paper's panels, and the rows
          are tuned as in Fig. 2.
        inputs: *groups
        options: { in_paper: 10 }
      fig4:
        title: "Fig. 4: the HeLa cell cycle"
        caption: &stand_in >-
          The paper's two BioGRID networks were not found, so the reference is a stand-in: the Roller repository's list,
          unless the configuration names another. Scores are not comparable with the paper's.
          Held-out means the methods' defaults. Data of Whitfield et al. (2002).
        uses: [hela]
        inputs: &hela { tuned: study_b/tuned_hela.tsv }
      fig_s1:
        title: "S1 Fig.: single courses of different networks"
        caption: Boxes span the quartiles over 60 networks. Each set of 20, the paper's number, has one oracle.
        inputs: &single { tuned: study_b/tuned_single.tsv }
      fig_s2:
        title: "S2 Fig.: larger, sparser networks"
        caption: Medians and their standard errors over 20 courses of one network, with 50 points and 20 % noise.
        inputs: &scaling { tuned: study_b/tuned_scaling.tsv }

      table1:
        <<: &anova { kind: table, script: anova }
        title: "Table 1: method and number of points"
        caption: Two-way ANOVA of the F scores of the first 20 networks of S1 Fig.
        inputs: *single
        options: { factor: points, networks: 20 }
      table2:
        <<: *anova
        title: "Table 2: method and network size"
        caption: Two-way ANOVA of the F scores of S2 Fig.
        inputs: *scaling
        options: { factor: nodes, networks: 1, only: { replicate: 0 } }
      table3:
        <<: *anova
        title: "Table 3: method and group size"
        caption: Two-way ANOVA of the F scores of the first ten networks of Fig. 2.
        inputs: *groups
        options: { factor: courses, networks: 10, only: { points: 50 } }
      table4:
        kind: table
        script: public_tables:dream3
        title: "Table 4: DREAM3"
        caption: >-
          Medians over each network's four courses. The fixed columns are the paper's table. Held-out means the methods'
          defaults. The noise model is our reconstruction, on the homozygous knockouts, with an sd of 0.05. Quoted rows
          are those of Yip et al. (2010) as the paper prints them. Data of Marbach et al. (2010) and Prill et al. (2010).
        uses: [dream3]
        inputs: { tuned: study_b/tuned_dream3.tsv, folder: public/dream3 }
        options:
          fixed_sd: 0.05
          quoted:
            - { network: Ecoli1, method: &yip "Yip's ODE models", quoted PPV: 0.16, quoted recall: 0.09, quoted F: 0.12 }
            - { network: Ecoli2, method: *yip, quoted PPV: 0.2, quoted recall: 0.07, quoted F: 0.1 }
            - { network: Yeast1, method: *yip, quoted PPV: 0, quoted recall: 0, quoted F: 0 }
            - { network: Yeast2, method: *yip, quoted PPV: 0.2, quoted recall: 0.04, quoted F: 0.07 }
            - { network: Yeast3, method: *yip, quoted PPV: 0.8, quoted recall: 0.18, quoted F: 0.29 }
      table5:
        kind: table
        script: public_tables:irma
        title: "Table 5: IRMA"
        caption: >-
          The mean course of each shift, against the six edges of transcription. The oracle is tuned on that one course,
          without self-edges. Held-out means the methods' defaults. Data and quoted rows of Cantone et al. (2009).
        uses: [irma]
        inputs: { tuned: study_b/tuned_irma.tsv }
        options:
          quoted:
            - { shift: switch-on, method: TSNI, self-edges: left out, quoted PPV: 1, quoted recall: 0.67, quoted F: 0.8 }
            - { shift: switch-off, method: TSNI, self-edges: left out, quoted PPV: 0.75, quoted recall: 0.5, quoted F: 0.6 }
      table6:
        kind: table
        script: public_tables:hela
        title: "Table 6: the HeLa cell cycle"
        caption: *stand_in
        uses: [hela]
        inputs: *hela
        options:
          quoted:
            - { reference: Sambo et al. 2008, method: CNET, quoted PPV: 0.36, quoted recall: 0.44, quoted F: 0.4 }
            - { reference: Lozano et al. 2009, method: GGGM, quoted PPV: 0.5, quoted recall: 0.72, quoted F: 0.59 }
      table_s2:
        kind: table
        script: simulated_tables:single_courses
        title: "S2 Table: single courses of different networks"
        caption: The scores of S1 Fig., and the areas under the precision-recall and ROC curves, which need no tuning.
        uses: [single]
        inputs: *single
        options: { in_paper: 20 }
      table_s3:
        kind: table
        script: simulated_tables:scaling
        title: "S3 Table: larger, sparser networks"
        caption: The scores of S2 Fig.
        inputs: *scaling
      table_s4:
        kind: table
        script: simulated_tables:consensus
        title: "S4 Table: consensus on one network"
        caption: >-
          Medians over the groups into which 20 courses of the network of Fig. 1 divide. Votes are the courses
          that must call an edge.
        inputs: *consensus
      table_s5:
        kind: table
        script: public_tables:comparable
        title: "S5 Table: NetSim beside DREAM3"
        caption: >-
          Medians over single courses of 21 points: one of each of 20 simulated networks of 12-17 edges, with 20 % noise,
          and the four of DREAM3's Ecoli2.
        uses: [dream3]
        inputs: { tuned: study_b/tuned_dream3.tsv, simulated: study_b/tuned_comparable.tsv }
        options: { network: Ecoli2 }
      repeated_courses:
        kind: table
        script: simulated_tables:repeated_courses
        title: "Not shown in the paper: repeated courses of one network"
        caption: Medians over 20 single courses of the network of Fig. 1.
        inputs: { tuned: study_b/tuned_repeated.tsv, varied: study_b/tuned_single.tsv }
      large_groups:
        <<: *anova
        title: "Not shown in the paper: groups of ten courses or more"
        caption: Table 3 without the groups of 1 and 5.
        inputs: *groups
        options: { factor: courses, networks: 10, only: { points: 50, courses: [10, 15, 20] } }
      chance:
        kind: table
        title: "Not in the paper: fair tuning against calling every pair"
        caption: >-
          Groups of courses, with settings from other networks. F is the median over networks. The gain is the mean
          of F less that of calling all pairs, with its 95 % interval. The noise has a standard deviation of 20 % of
          each value, or of each gene's standard deviation over its course.
        uses: [gene_spread]
        inputs: *groups
        options: { sizes: [10, 20], points: [10, 50] }
      defaults:
        kind: table
        script: tuning:defaults
        title: The methods' defaults
        caption: >-
          The one setting of each method whose F is furthest above that of as many random calls, on average over
          simulated groups of courses and with a quorum of at most a half, beside the library's default.
        uses: [groups, repeated]
        options: { sizes: [1, 5, 20], networks: 10 }

      file_s1:
        <<: &file { kind: data, script: "data_files:courses", caption: "A row a sample, and a column a node." }
        title: "S1 File: single courses of twenty networks"
        uses: [single]
        options: { networks: 20 }
      file_s2:
        <<: *file
        title: "S2 File: networks of 5 to 50 nodes"
        uses: [scaling]
        options: { networks: 1 }
      file_s3:
        <<: *file
        title: "S3 File: groups of courses"
        caption: A group of n courses is the first n.
        uses: [groups]
        options: { networks: 10 }
      true_networks:
        kind: data
        script: data_files:true_edges
        title: The networks of S1-S3 Files
        caption: A row an edge.
        uses: [single, scaling, groups]
        options: { networks: { single: 20, scaling: 1, groups: 10 } }

      tuned_single:
        <<: &tuned { kind: data, script: tuning, title: Tuned scores, caption: Under oracle and held-out settings. }
        uses: [single]
        options: { sharing: 20 }
      tuned_repeated: { <<: *tuned, uses: [repeated] }
      tuned_consensus: { <<: *tuned, uses: [consensus], options: { sizes: &sizes [1, 5, 10, 15, 20] } }
      tuned_scaling: { <<: *tuned, uses: [scaling] }
      tuned_groups: { <<: *tuned, uses: [groups], options: { sizes: *sizes, one_group: true, unrelated: true } }
      tuned_comparable: { <<: *tuned, uses: [comparable], options: { sharing: 20 } }
      tuned_dream3:
        <<: *tuned
        uses: [dream3]
        options:
          # Inferred from Table 4's counts of calls, which hardly vary between networks: 70-73, 77-83 and 26-34.
          fixed:
            pls-broken-stick: { vip: 0, quantile: 0.2 }
            pls-bartlett: { vip: 0, quantile: 0.1 }
            tsni-integral: { restk: 10 }
      tuned_irma: { <<: *tuned, uses: [irma] }
      tuned_hela: { <<: *tuned, uses: [hela] }

    # Starting jobs is what costs time, so the miniature keeps one simulated experiment and one public one.
    miniature:
      experiments: { single: ~, repeated: ~, consensus: ~, scaling: ~, gene_spread: ~, comparable: ~, dream3: ~, hela: ~ }
      outputs:
        {
          fig1: ~, fig4: ~, fig_s1: ~, fig_s2: ~, table1: ~, table2: ~, table4: ~, table6: ~, table_s2: ~, table_s3: ~,
          table_s4: ~, table_s5: ~, repeated_courses: ~, large_groups: ~, defaults: ~, file_s1: ~, file_s2: ~,
          true_networks: ~, tuned_single: ~, tuned_repeated: ~, tuned_scaling: ~, tuned_comparable: ~, tuned_dream3: ~,
          tuned_hela: ~, tuned_consensus: ~, chance: ~,
        }
