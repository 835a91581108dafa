# What paper A (Sarmah et al. 2022) states, by the output that measures it. A cause (`if_differs`) is shown only if
# its `control` agrees with the paper. docs/reproduction/paper-a.md lists the causes that were tested and ruled out.
claims:
  study_a:
    fig1:
      direct_exact: { claim: "Fig. 1h: without noise, the direct solution has every sign right", paper: true }
      direct_noisy: { claim: "Fig. 1i: noise of 10:1 makes it get signs wrong", paper: true }
      direct_spread:
        claim: "Fig. 1i: its spread over time, as a multiple of the true weight"
        paper: 10
        bound: at_least
        if_differs: The paper shows a single draw of the noise, and draws vary widely.
        control: wide_draw
      direct_stimuli: { claim: "Fig. 1i: both stimuli can come out negative", paper: true }
      least_squares:
        headline: Least squares finds a two-node network from noisy courses.
        claim: "Fig. 1j: at 10:1, least squares has every sign right"
        paper: true

    fig2:
      oscillatory_two: { claim: "Share of the 2-node networks with damped oscillations (29 of 50)", paper: 0.58 }
      oscillatory_three:
        claim: Share of the 3-node networks with damped oscillations (29 of 50)
        paper: 0.58
        if_differs: The authors' code examines one eigenvalue of three.
        control: first_eigenvalue
      worst_e: { claim: "Fig. 2e: the worst accuracy on 2 nodes", paper: 0.85, bound: at_least }
      worst_f:
        headline: Even three very noisy time points give 70 % of the signs of a three-node network.
        claim: "Fig. 2f: the worst accuracy on 3 nodes"
        paper: 0.70
        bound: at_least
      more_points: { <<: &gain { paper: 0, bound: above }, claim: "Fig. 2e, f: accuracy rises with the number of points" }
      more_noise: { <<: *gain, claim: "Fig. 2e, f: accuracy falls with noise" }
      more_nodes: { <<: *gain, claim: "Fig. 2e, f: 3 nodes are harder than 2" }
      beats_dynamic:
        <<: *gain
        headline: DL-MRA beats the older dynamic MRA, with fewer experiments.
        claim: "Fig. 2f, g: with noise, DL-MRA beats dynamic MRA"
      # The plotted points, recomputed from the authors' saved data and estimates.
      e_3_0: &e
        claim: "Fig. 2e: accuracy with 3 points, no noise"
        paper: 1
        rounding: 0.0005
      e_7_0: { <<: *e, claim: "Fig. 2e: accuracy with 7 points, no noise", paper: 1 }
      e_11_0: { <<: *e, claim: "Fig. 2e: accuracy with 11 points, no noise", paper: 1 }
      e_21_0: { <<: *e, claim: "Fig. 2e: accuracy with 21 points, no noise", paper: 1 }
      e_3_10: { <<: *e, claim: "Fig. 2e: accuracy with 3 points, 10:1", paper: 0.987 }
      e_7_10: { <<: *e, claim: "Fig. 2e: accuracy with 7 points, 10:1", paper: 0.992 }
      e_11_10: { <<: *e, claim: "Fig. 2e: accuracy with 11 points, 10:1", paper: 0.989 }
      e_21_10: { <<: *e, claim: "Fig. 2e: accuracy with 21 points, 10:1", paper: 0.996 }
      e_3_20: { <<: *e, claim: "Fig. 2e: accuracy with 3 points, 5:1", paper: 0.936 }
      e_7_20: { <<: *e, claim: "Fig. 2e: accuracy with 7 points, 5:1", paper: 0.95 }
      e_11_20: { <<: *e, claim: "Fig. 2e: accuracy with 11 points, 5:1", paper: 0.985 }
      e_21_20: { <<: *e, claim: "Fig. 2e: accuracy with 21 points, 5:1", paper: 0.981 }
      e_3_50: { <<: *e, claim: "Fig. 2e: accuracy with 3 points, 2:1", paper: 0.862 }
      e_7_50: { <<: *e, claim: "Fig. 2e: accuracy with 7 points, 2:1", paper: 0.921 }
      e_11_50: { <<: *e, claim: "Fig. 2e: accuracy with 11 points, 2:1", paper: 0.93 }
      e_21_50: { <<: *e, claim: "Fig. 2e: accuracy with 21 points, 2:1", paper: 0.945 }
      f_3_0: &f
        claim: "Fig. 2f: accuracy with 3 points, no noise"
        paper: 1
        rounding: 0.0005
      f_7_0: { <<: *f, claim: "Fig. 2f: accuracy with 7 points, no noise", paper: 1 }
      f_11_0: { <<: *f, claim: "Fig. 2f: accuracy with 11 points, no noise", paper: 1 }
      f_21_0: { <<: *f, claim: "Fig. 2f: accuracy with 21 points, no noise", paper: 1 }
      f_3_10: { <<: *f, claim: "Fig. 2f: accuracy with 3 points, 10:1", paper: 0.867 }
      f_7_10: { <<: *f, claim: "Fig. 2f: accuracy with 7 points, 10:1", paper: 0.938 }
      f_11_10: { <<: *f, claim: "Fig. 2f: accuracy with 11 points, 10:1", paper: 0.958 }
      f_21_10: { <<: *f, claim: "Fig. 2f: accuracy with 21 points, 10:1", paper: 0.97 }
      f_3_20: { <<: *f, claim: "Fig. 2f: accuracy with 3 points, 5:1", paper: 0.785 }
      f_7_20: { <<: *f, claim: "Fig. 2f: accuracy with 7 points, 5:1", paper: 0.857 }
      f_11_20: { <<: *f, claim: "Fig. 2f: accuracy with 11 points, 5:1", paper: 0.915 }
      f_21_20: { <<: *f, claim: "Fig. 2f: accuracy with 21 points, 5:1", paper: 0.928 }
      f_3_50: { <<: *f, claim: "Fig. 2f: accuracy with 3 points, 2:1", paper: 0.702 }
      f_7_50: { <<: *f, claim: "Fig. 2f: accuracy with 7 points, 2:1", paper: 0.734 }
      f_11_50: { <<: *f, claim: "Fig. 2f: accuracy with 11 points, 2:1", paper: 0.769 }
      f_21_50: { <<: *f, claim: "Fig. 2f: accuracy with 21 points, 2:1", paper: 0.841 }
      g_3_0: &g_exact
        claim: "Fig. 2g: accuracy with 3 points, no noise"
        paper: 0.71
        rounding: 0.0005
        if_differs: >-
          Half an inhibition gives exactly half the response, so on exact data the equations are singular. The paper's
          value needs some error in the data to break the tie.
        control: g_3_vanishing
      g_7_0: { <<: *g_exact, claim: "Fig. 2g: accuracy with 7 points, no noise", paper: 0.894, control: g_7_vanishing }
      g_11_0: { <<: *g_exact, claim: "Fig. 2g: accuracy with 11 points, no noise", paper: 0.943, control: g_11_vanishing }
      g_21_0: { <<: *g_exact, claim: "Fig. 2g: accuracy with 21 points, no noise", paper: 1, control: g_21_vanishing }
      g_3_10: &g
        claim: "Fig. 2g: accuracy with 3 points, 10:1"
        paper: 0.651
        rounding: 0.0005
      g_7_10: { <<: *g, claim: "Fig. 2g: accuracy with 7 points, 10:1", paper: 0.815 }
      g_11_10: { <<: *g, claim: "Fig. 2g: accuracy with 11 points, 10:1", paper: 0.877 }
      g_21_10: { <<: *g, claim: "Fig. 2g: accuracy with 21 points, 10:1", paper: 0.927 }
      g_3_20: { <<: *g, claim: "Fig. 2g: accuracy with 3 points, 5:1", paper: 0.566 }
      g_7_20: { <<: *g, claim: "Fig. 2g: accuracy with 7 points, 5:1", paper: 0.762 }
      g_11_20: { <<: *g, claim: "Fig. 2g: accuracy with 11 points, 5:1", paper: 0.85 }
      g_21_20: { <<: *g, claim: "Fig. 2g: accuracy with 21 points, 5:1", paper: 0.89 }
      g_3_50: { <<: *g, claim: "Fig. 2g: accuracy with 3 points, 2:1", paper: 0.602 }
      g_7_50: { <<: *g, claim: "Fig. 2g: accuracy with 7 points, 2:1", paper: 0.712 }
      g_11_50: { <<: *g, claim: "Fig. 2g: accuracy with 11 points, 2:1", paper: 0.799 }
      g_21_50: { <<: *g, claim: "Fig. 2g: accuracy with 21 points, 2:1", paper: 0.829 }

    fig3:
      sum159: { claim: "Fig. 3c: the SUM159 rates have the classes of the Markov model", paper: true }
      three_points: { claim: "Fig. 3d: with 3 points, rates deviate even without noise (by over 0.01)", paper: true }
      more_points: { claim: "Fig. 3d: with 7 points or more and no noise, they match (within 0.01)", paper: true }

    fig4:
      activation: { claim: "Fig. 4c: the largest active fraction (about 5 %)", paper: 0.05, rounding: 0.005 }
      pattern:
        headline: DL-MRA finds the MAPK cascade, with its hidden feedbacks.
        claim: "Fig. 4d: F21 and F32 positive; F12, F23 and each Fii negative; F13, F31, S2,ex and S3,ex negligible"
        paper: true
      seldom:
        claim: "Fig. 4e: SELDOM's true graph has no feedback and no self-regulation"
        not_testable: Quoted from other work.

    fig5:
      model1_null: { claim: "Fig. 5b: under full inhibition, the one error in model 1 is that F31 is null", paper: true }
      model1_silent: { claim: "Fig. 5d: in model 1, x3 stays zero under every full inhibition", paper: true }
      full_imperfect: { claim: "Fig. 5f: loops with a wrong class under full inhibition", paper: 5 }
      half_perfect:
        headline: Without noise, half inhibitions reveal all 16 feed-forward loops.
        claim: "Fig. 5f: loops with every class right under 50 % inhibition"
        paper: 16

    fig6:
      area_10:
        headline: With mild noise, the loops' real edges can be told from absent ones.
        claim: "Fig. 6b: area under the ROC curve at 10:1"
        paper: 0.99
        rounding: 0.005
      area_20: { claim: "Fig. 6b: area under the ROC curve at 5:1", paper: 0.90, rounding: 0.005 }
      area_50: { claim: "Fig. 6b: area under the ROC curve at 2:1", paper: 0.92, rounding: 0.005 }
      window_10: { claim: "Fig. 6b: upper percentile for 5 % false positives at 10:1", paper: 87, rounding: 0.5 }
      window_20: { claim: "Fig. 6b: upper percentile for 5 % false positives at 5:1", paper: 81, rounding: 0.5 }
      window_50: { claim: "Fig. 6b: upper percentile for 5 % false positives at 2:1", paper: 79, rounding: 0.5 }
      # The means of Fig. 6c, recomputed from the authors' saved estimates.
      correct_10: { claim: "Fig. 6c: fraction correct over all loops at 10:1", paper: 0.953, rounding: 0.0005 }
      correct_20: { claim: "Fig. 6c: fraction correct over all loops at 5:1", paper: 0.802, rounding: 0.0005 }
      correct_50: { claim: "Fig. 6c: fraction correct over all loops at 2:1", paper: 0.813, rounding: 0.0005 }
      early_models: { <<: *gain, claim: "Fig. 6c: at 2:1, models 1-8 are recovered better than 9-16" }
      f21_best: { <<: *gain, claim: "Fig. 6d: at 2:1, F21 is recovered better than F31 and F32" }

    figS1:
      larger_is_easier: { <<: *gain, claim: "Fig. S1: on 2 nodes, larger weights more often get the right sign" }
    figS2:
      larger_is_easier: { <<: *gain, claim: "Fig. S2: on 3 nodes, larger weights more often get the right sign" }
    figS3:
      similar_two: { claim: "Fig. S3a: accuracy on oscillatory networks less that on all (very similar)", paper: 0 }
      similar_three: { claim: "Fig. S3b: accuracy on oscillatory networks less that on all (very similar)", paper: 0 }
    figS4:
      correct_0: { claim: "Fig. S4: fraction correct with a hidden node, no noise", paper: 0.9475 }
      correct_10: { claim: "Fig. S4: fraction correct with a hidden node, 10:1", paper: 0.9375 }
      correct_20: { claim: "Fig. S4: fraction correct with a hidden node, 5:1", paper: 0.9125 }
      correct_50: { claim: "Fig. S4: fraction correct with a hidden node, 2:1", paper: 0.87 }
    figS5:
      peak_at_zero: { claim: "Fig. S5: the variation among good starts peaks at zero", paper: true }
    figS6:
      fits_closely: { claim: "Fig. S6: the linear model fits the loops closely (within 5 %)", paper: true }
    figS7:
      basal_gap: { <<: *gain, claim: "Fig. S7: at 2:1, S3,b is the main reason that models 9-16 do worse" }
