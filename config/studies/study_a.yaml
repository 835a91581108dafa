# Paper A (Sarmah et al. 2022) at its full size. docs/reproduction/paper-a.md gives the reason for each choice.
studies:
  study_a:
    experiments:
      activator:
        model: activator
        replicates: 50 # draws of the noise; Fig. 1 shows the first
        noise: { levels: [0, 0.1], law: median-of-three }
        methods:
          mra-direct: {}
          dlmra:
            options: &paper
              starts: 10
              bootstrap: 0
              model: open
              errors: absolute
              bounds: [-10, 10]
              start_weights: [-2, 2]
              start_stimulus: [0, 2]
              degree: 5
        miniature: { replicates: 2 }

      random:
        model: random-linear
        options: { non_negative: true }
        grid:
          design:
            two: { nodes: 2 }
            three: { nodes: 3 }
            hidden: { nodes: 3, hidden: 1 }
          points: [3, 7, 11, 21]
        replicates: 50
        noise: &noise { levels: [0, 0.1, 0.2, 0.5], law: median-of-three }
        methods:
          dlmra: { options: { <<: *paper, details: true } }
        miniature: &few { replicates: 2, grid: { points: [3, 11] } }

      dynamic: # the same three-node networks, with each node inhibited at two strengths
        model: random-linear
        options: { non_negative: true }
        grid:
          design: { twice: { nodes: 3, remaining: [0, 0.5] } }
          points: [3, 7, 11, 21]
        replicates: 50
        noise: { <<: *noise, levels: [0, &vanishing 1.0e-6, 0.1, 0.2, 0.5] }
        methods: { mra-dynamic: {} }
        miniature: *few

      sum159:
        model: cell-states
        options: { cells: sum159, duration: 10 }
        methods:
          dlmra:
            options: &transitions
              { starts: 10, bootstrap: 0, model: transitions, bounds: [0, 1], start_weights: [0, 1], details: true }

      cells:
        model: cell-states
        options: { mark_perturbed: true }
        grid: { points: [3, 7, 11, 21] }
        replicates: 50
        noise: *noise
        methods:
          dlmra: { options: { <<: *transitions, degree: 5, details: false } }
        miniature: { replicates: 2 }

      cascade:
        model: huang-ferrell
        methods:
          dlmra:
            options: { <<: *paper, bounds: [-1, 1], start_weights: [-0.1, 0.1], start_stimulus: [0, 0.01], details: true }

      exact_loops:
        model: feed-forward-loop
        grid:
          loop: &loops [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
          inhibition: { full: { remaining: 0 }, half: { remaining: 0.5 } }
        methods:
          dlmra: { options: { <<: *paper, stimulated: [x1], screen: 0.01, details: true } }

      loops:
        model: feed-forward-loop
        grid: { loop: *loops }
        noise: *noise
        bootstrap: { copies: 50, centre: truth }
        batch_size: 8
        methods: &screened
          dlmra: { options: { <<: *paper, stimulated: [x1], screen: 0.01 } }
        miniature: { bootstrap: { copies: 2 } }

      observed_loops:
        model: feed-forward-loop
        grid: { loop: *loops }
        noise: *noise
        bootstrap: { copies: 50, centre: observed }
        batch_size: 8
        methods: *screened
        miniature: { bootstrap: { copies: 2 } }

    outputs:
      fig1:
        title: "Fig. 1: the approach, on a two-node activator"
        caption: >-
          (a) The network of Eq. 20. Arrows activate, bars inhibit, green arrows are production and the dashed edge is
          absent. (b, d, f) The three experiments, and (c, e, g) their courses, exact and at a signal-to-noise ratio of
          10:1. (h, i) Eqs. 3-4 solved at each time: the median, and the standard deviation over time. (j) The
          least-squares fit to the data of panel i.
        uses: [activator]
      fig2:
        title: "Fig. 2: random networks of two and three nodes"
        caption: >-
          (a) The parameters of one node. (b) One vehicle course at each noise level. (c, d) Every parameter of 50
          networks, coloured as in e; a point in a shaded quadrant has the right sign. (e, f) The mean of the shares of
          positive and of negative parameters that get the right sign, with one standard error over networks. (g) The
          same for the nine weights by dynamic MRA, which also has 50 % inhibitions. On exact data its equations are
          singular, since in a linear network half an inhibition gives exactly half the response. The dotted line is
          their smallest solution, and the black line has noise of one part in a million, which breaks the tie.
        uses: [random, dynamic]
        options: { vanishing: *vanishing }
      fig3:
        title: "Fig. 3: cell-state transitions"
        caption: >-
          (a) The Markov model of Gupta et al. (2011). (b) Its courses from four starting populations (dots), and the
          fit (lines). (c) The fitted rates beside M - I, which has the signs of the rates but not their sizes. (d) The
          rates of 50 random networks. The bounds of the fit force every sign.
        uses: [sum159, cells]
      fig4:
        title: "Fig. 4: the Huang-Ferrell MAPK cascade"
        caption: >-
          (a) Ten enzymatic steps, each by way of a complex. K is MAPK, and P a phosphate. (b) The three active forms
          as nodes. (c) Their courses under a stimulus of 2.5e-6 µM, bound forms included (dots), and the fit (lines).
          (d) The estimate, in which a parameter under 1/100 of the largest is negligible. (e) The graph that the paper
          quotes from SELDOM; dashed edges are not in it.
        uses: [cascade]
      fig5:
        title: "Fig. 5: feed-forward loops without noise"
        caption: >-
          (a) Each black edge activates or represses (Table 1). (b) The signs that are estimated for (c) model 1. Zeros
          come from a steady-state screen that precedes the fit. (d) Full inhibition of any node silences x3, which
          hides F31. (e) Half inhibition does not. (f) The share of each model's parameters in the right class.
        uses: [exact_loops]
      table1:
        title: "Table 1: the 16 feed-forward loops"
        caption: The signs, the gate and the half-effective levels of Eqs. 36-40, as in the authors' code.
        kind: table
        script: fig5:table
      fig6:
        title: "Fig. 6: feed-forward loops with noise"
        caption: >-
          (a) A parameter gets a sign if a whole window of its 50 estimates has it. (b) Null against non-null as the
          window widens. The marker is the narrowest window with under 5 % false positives, which takes the truth to
          find. (c, d) The share in the right class at that window. (e-g) The same where the 50 copies are drawn about
          one noisy data set. (h) That oracle window beside one fixed beforehand, from percentile 2.5 to 97.5.
        uses: [loops, observed_loops]
        options: { fixed_window: 97.5 }
      figS1:
        title: "Fig. S1: two nodes, by the size of a weight"
        caption: &sizes >-
          (a) The model. (b) The exact vehicle courses of the 50 networks. (c-f) The share of the weights that get the
          right sign, by their true size in bins of 0.4.
        script: random_supplements:edge_sizes
        uses: [random]
        options: { design: two }
      figS2:
        title: "Fig. S2: three nodes, by the size of a weight"
        caption: *sizes
        script: random_supplements:edge_sizes
        uses: [random]
        options: { design: three }
      figS3:
        title: "Fig. S3: networks with damped oscillations"
        caption: Fig. 2e and 2f for the networks whose Jacobian has complex eigenvalues, with one standard error.
        script: random_supplements:oscillators
        uses: [random]
      figS4:
        title: "Fig. S4: a hidden node"
        caption: >-
          (a) x3 of each three-node network is neither measured nor inhibited. (b-e) The eight parameters of the other
          two nodes, from 11 points. Titles give the signal-to-noise ratio and the share with the right sign.
        script: random_supplements:hidden_node
        uses: [random]
      figS5:
        title: "Fig. S5: agreement among the starts"
        caption: >-
          The coefficient of variation of each parameter of the three-node networks, over those of the ten starts whose
          sum of squares is below 1e-4 or below twice the least. Bins are 0.1 wide.
        script: random_supplements:convergence
        uses: [random]
      figS6:
        title: "Fig. S6: linear fits to the 16 loops"
        caption: Exact courses under 50 % inhibition (dots), and the fit (lines). An inhibited node is an input to it.
        script: loop_supplements:fits
        uses: [exact_loops]
      figS7:
        title: "Fig. S7: the class of every parameter"
        caption: The sign that each parameter gets at the windows of Fig. 6b. A blank cell is called null.
        script: loop_supplements:classes
        uses: [loops]
