# The paper's scores are oracle scores, so ours are too, unless a claim says otherwise. A range is stated as its middle,
# with half its width as the rounding. A cause (`if_differs`) is shown only if its `control` agrees with the paper.
claims:
  study_b:
    table_s2:
      edges: { claim: "S1 Fig.: median edges of the 20 networks", paper: 14, rounding: 0.5 }
      lowest_f: { claim: "S2 Table: the lowest median F of a method, without noise", paper: 0.2, rounding: 0.005 }
      highest_f:
        claim: "S2 Table: the highest median F of a method, without noise"
        paper: 0.26
        rounding: 0.005
        headline: From one time course, the best of five methods reaches an F of about 0.26.
        figure: fig_s1
      noisy_f: { claim: "Discussion: median F of single courses", paper: 0.3, bound: at_most }
      projection_recall: { claim: "S2 Table: recall of the projection methods (70-95 %)", paper: 0.825, rounding: 0.125 }
      projection_calls: { claim: "S2 Table: their calls for each true edge (5-7)", paper: 6, rounding: 1 }
      stepwise_recall:
        claim: "S2 Table: recall of stepwise with noise (15-30 %)"
        paper: 0.225
        rounding: 0.075
        if_differs: &untuned Tuning raises the p-value at which terms enter, and the paper may have kept 0.05.
        control: untuned_recall
      stepwise_least_robust:
        <<: &gain { paper: 0, bound: above }
        claim: "Conclusion: stepwise is the least tolerant of noise"
        if_differs: *untuned
        control: untuned_least_robust
      aracne_ppv: { claim: "S2 Table: PPV of TD-ARACNE (18-25 %)", paper: 0.215, rounding: 0.035 }
      aracne_sparsest: { <<: *gain, claim: "S2 Table: TD-ARACNE makes the fewest calls" }
      aracne_lowest: { <<: *gain, claim: "Conclusion: TD-ARACNE has the lowest F without noise" }
      tuning_matters: { <<: *gain, claim: "Conclusion: default settings do worse than tuned ones" }
    table1:
      method_exact: { claim: "Table 1: the method affects F without noise (p = 0.0014)", paper: true }
      points_exact: { claim: "Table 1: the points affect F without noise (p = 0.07)", paper: false }
      interaction_exact: { claim: "Table 1: the two interact without noise (p = 0.49)", paper: false }
      method_noisy: { claim: "Table 1: the method affects F with noise (p < 0.005)", paper: true }
      points_noisy: { claim: "Table 1: the points affect F with noise (p = 0.69)", paper: false }
      interaction_noisy: { claim: "Table 1: the two interact with noise (p = 0.44)", paper: false }
    repeated_courses:
      best_f: { claim: "Not shown: the best median F of single courses of one network", paper: 0.4, bound: at_most }
      denser_is_easier: { <<: *gain, claim: "Not shown: F is higher on this denser network" }
      same_trends: { claim: "Not shown: methods compare as on different networks (correlation over 0.8)", paper: true }
    table_s3:
      falls_with_size:
        <<: *gain
        claim: "Conclusion: F falls as networks grow and thin out"
        headline: Larger, sparser networks are harder to recover.
        figure: fig_s2
      smallest_f: { claim: "S2 Fig.: F of the three leading methods on 5 nodes", paper: 0.4, bound: at_least }
      largest_f: { claim: "S2 Fig.: the best F on 50 nodes", paper: 0.1, bound: at_most }
      leaders_lead: { <<: *gain, claim: "Conclusion: up to 15 nodes, PLS and TSNI beat stepwise and TD-ARACNE" }
      alike_when_large: { claim: "S2 Fig.: past 15 nodes the methods are alike (within 0.06)", paper: true }
      recall_is_kept: { <<: *gain, claim: "S3 Table: PLS and TSNI keep more of their recall than the other two" }
    table2:
      method_noisy: { claim: "Table 2: the method affects F (p < 0.0005)", paper: true }
      nodes_noisy: { claim: "Table 2: the size affects F (p < 0.0005)", paper: true }
      interaction_noisy: { claim: "Table 2: the two interact (p < 0.0005)", paper: true }
    fig1:
      aracne_single_ppv: { claim: "Fig. 1A: PPV of TD-ARACNE on one course", paper: 0.25, rounding: 0.005 }
      aracne_single_recall: { claim: "Fig. 1A: recall", paper: 0.16, rounding: 0.005 }
      aracne_single_f: { claim: "Fig. 1A: F", paper: 0.19, rounding: 0.005 }
      aracne_group_ppv: { claim: "Fig. 1B: PPV of TD-ARACNE on 15 courses", paper: 0.29, rounding: 0.005 }
      aracne_group_recall: { claim: "Fig. 1B: recall", paper: 0.47, rounding: 0.005 }
      aracne_group_f: { claim: "Fig. 1B: F", paper: 0.32, rounding: 0.005, note: The paper's PPV and recall give 0.36. }
      aracne_group_votes: { claim: "Fig. 1B: votes that an edge needs", paper: 3, rounding: 0.5 }
      broken_stick_single_ppv: { claim: "Fig. 1C: PPV of broken stick on one course", paper: 0.2, rounding: 0.005 }
      broken_stick_single_recall: { claim: "Fig. 1C: recall", paper: 0.84, rounding: 0.005 }
      broken_stick_single_f: { claim: "Fig. 1C: F", paper: 0.32, rounding: 0.005, note: Calling all pairs gives 0.35. }
      broken_stick_group_ppv: { claim: "Fig. 1D: PPV of broken stick on 15 courses", paper: 0.57, rounding: 0.005 }
      broken_stick_group_recall: { claim: "Fig. 1D: recall", paper: 0.42, rounding: 0.005 }
      broken_stick_group_f: { claim: "Fig. 1D: F", paper: 0.48, rounding: 0.005 }
    table_s4:
      voting_helps: { <<: *gain, claim: "S4 Table: voting improves every method" }
      tsni_gains_least: { <<: *gain, claim: "S4 Table: TSNI integral gains the least" }
      projection_beats_aracne: { <<: *gain, claim: "S4 Table: in groups, the projection methods beat TD-ARACNE" }
      majority: { <<: *gain, claim: "S4 Table: the best quorum is a majority" }
      aracne_union: { claim: "S4 Table: that of TD-ARACNE is near a union (a fifth or less)", paper: 0.2, bound: at_most }
    fig2:
      groups_help:
        <<: *gain
        claim: "Conclusion: groups of courses beat single ones"
        headline: Voting over a group of courses beats a single course.
      gain_broken_stick: { claim: "Fig. 2A: gain in F from 1 to 10 courses, as a factor", paper: 1.5, rounding: 0.05 }
      gain_bartlett: { claim: "Fig. 2B: gain in F from 1 to 15 courses, as a factor", paper: 1.5, rounding: 0.05 }
      gain_tsni: { claim: "Fig. 2C: gain in F from 1 to 15 courses, as a factor", paper: 1.5, rounding: 0.05 }
      tsni_best_alone: { <<: *gain, claim: "Fig. 2: TSNI integral is the best on single courses" }
      broken_stick_best_in_groups: { <<: *gain, claim: "Conclusion: in groups, broken stick beats TSNI" }
      group_f: { claim: "Conclusion: median F of groups of 10 or more", paper: 0.4, bound: at_least }
      group_ppv: { claim: "Discussion: their PPV (30-40 %)", paper: 0.35, rounding: 0.05 }
      group_recall: { claim: "Discussion: their recall (50-60 %)", paper: 0.55, rounding: 0.05 }
    table3:
      method_noisy: { claim: "Table 3: the method affects F (p = 0.008)", paper: true }
      courses_noisy: { claim: "Table 3: the group size affects F (p < 0.0001)", paper: true }
      interaction_noisy: { claim: "Table 3: the two interact (p = 0.91)", paper: false }
    large_groups:
      method_noisy: { claim: "Not shown: from 10 courses on, the method affects F (p = 0.03)", paper: true }
      courses_noisy: { claim: "Not shown: from 10 courses on, the group size affects F (p = 0.40)", paper: false }
    fig3:
      advised_f:
        claim: "Conclusion: median F of 10 courses of 10 points"
        paper: 0.39
        rounding: 0.04
        headline: Ten courses of ten points give an F of 0.39.
      advised_recall: { claim: "Conclusion: their median recall", paper: 0.53, rounding: 0.03 }
      a_priori_f:
        claim: "Conclusion: that F is had by tuning a priori (ours is held-out)"
        paper: 0.39
        rounding: 0.04
        headline: That F can be had without knowing the network.
        if_differs: The paper tunes against the very networks that it scores.
        control: tuned_on_the_truth
      beats_unrelated:
        <<: *gain
        headline: That F comes from the data, and not from the tuning.
        claim: "Conclusion: such groups recover the network (our test: F is higher than with an unrelated truth)"
      courses_matter_more: { <<: *gain, claim: "Conclusion: the number of courses matters more than that of points" }
      broken_stick_tolerant: { <<: *gain, claim: "Fig. 3A: broken stick is the least sensitive to points" }
      bartlett_needs_fifty: { <<: *gain, claim: "Fig. 3B: Bartlett is best with 50 points" }
      tsni_needs_ten: { <<: *gain, claim: "Fig. 3C: for TSNI, 10 or 50 points beat 5" }
      courses_cannot_replace_points: { <<: *gain, claim: "Conclusion: more courses do not make up for too few points" }
      upper_bound:
        claim: "Conclusion: the data, not the algorithm, bounds what can be recovered"
        not_testable: Five methods cannot show a bound. The study `beyond` puts other methods on such data.
    table_s5:
      alike: { claim: "S5 Table: F is alike on NetSim and DREAM3 (within two deviations over networks)", paper: true }
    table4:
      # The paper's own counts and rates disagree by up to 0.05 here.
      Ecoli1_broken_stick: { claim: "Table 4: F of broken stick on Ecoli1", paper: 0.22, rounding: 0.05 }
      Ecoli1_bartlett: { claim: "Table 4: F of Bartlett on Ecoli1", paper: 0.23, rounding: 0.05 }
      Ecoli1_tsni: { claim: "Table 4: F of TSNI integral on Ecoli1", paper: 0.17, rounding: 0.05 }
      Ecoli2_broken_stick: { claim: "Table 4: F of broken stick on Ecoli2", paper: 0.27, rounding: 0.05 }
      Ecoli2_bartlett: { claim: "Table 4: F of Bartlett on Ecoli2", paper: 0.28, rounding: 0.05 }
      Ecoli2_tsni: { claim: "Table 4: F of TSNI integral on Ecoli2", paper: 0.22, rounding: 0.05 }
      Yeast1_broken_stick: { claim: "Table 4: F of broken stick on Yeast1", paper: 0.19, rounding: 0.05 }
      Yeast1_bartlett: { claim: "Table 4: F of Bartlett on Yeast1", paper: 0.22, rounding: 0.05 }
      Yeast1_tsni: { claim: "Table 4: F of TSNI integral on Yeast1", paper: 0.15, rounding: 0.05 }
      Yeast2_broken_stick: { claim: "Table 4: F of broken stick on Yeast2", paper: 0.38, rounding: 0.05 }
      Yeast2_bartlett: { claim: "Table 4: F of Bartlett on Yeast2", paper: 0.42, rounding: 0.05 }
      Yeast2_tsni: { claim: "Table 4: F of TSNI integral on Yeast2", paper: 0.34, rounding: 0.05 }
      Yeast3_broken_stick: { claim: "Table 4: F of broken stick on Yeast3", paper: 0.3, rounding: 0.05 }
      Yeast3_bartlett: { claim: "Table 4: F of Bartlett on Yeast3", paper: 0.34, rounding: 0.05 }
      Yeast3_tsni: { claim: "Table 4: F of TSNI integral on Yeast3", paper: 0.27, rounding: 0.05 }
      Ecoli1_noise_model: { claim: "Table 4: F of Yip's noise model on Ecoli1, as quoted", paper: 0.64, rounding: 0.05 }
      Ecoli2_noise_model: { claim: "Table 4: F of Yip's noise model on Ecoli2, as quoted", paper: 0.77, rounding: 0.05 }
      Yeast1_noise_model: { claim: "Table 4: F of Yip's noise model on Yeast1, as quoted", paper: 0.86, rounding: 0.05 }
      Yeast2_noise_model: { claim: "Table 4: F of Yip's noise model on Yeast2, as quoted", paper: 0.47, rounding: 0.05 }
      Yeast3_noise_model: { claim: "Table 4: F of Yip's noise model on Yeast3, as quoted", paper: 0.47, rounding: 0.05 }
      beat_yip_ode:
        claim: "Conclusion: all three beat Yip's ODE models on every network"
        paper: true
        note: The paper's own Table 4 has TSNI integral behind on Yeast 3.
      knockouts_win: { claim: "Conclusion: knockouts beat time courses on networks of up to 15 edges", paper: true }
      denser_is_easier: { claim: "Table 4: the F of the projection methods rises with density", paper: true }
      yip_ode: { claim: "Table 4: Yip's ODE models", not_testable: Quoted from other work. }
    table5:
      # With six edges, the tolerance is the step in F that one call makes.
      switch-on_broken_stick: { claim: "Table 5: F of broken stick, switch-on", paper: 0.57 }
      switch-on_broken_stick_with_self: { claim: "Table 5: the same with self-edges", paper: 0.5 }
      switch-on_bartlett: { claim: "Table 5: F of Bartlett, switch-on", paper: 0.6 }
      switch-on_bartlett_with_self: { claim: "Table 5: the same with self-edges", paper: 0.55 }
      switch-on_tsni: { claim: "Table 5: F of TSNI integral, switch-on", paper: 0.71 }
      switch-on_tsni_with_self: { claim: "Table 5: the same with self-edges", paper: 0.53 }
      switch-off_broken_stick: { claim: "Table 5: F of broken stick, switch-off", paper: 0.44 }
      switch-off_broken_stick_with_self: { claim: "Table 5: the same with self-edges", paper: 0.44 }
      switch-off_bartlett: { claim: "Table 5: F of Bartlett, switch-off", paper: 0.67 }
      switch-off_bartlett_with_self: { claim: "Table 5: the same with self-edges", paper: 0.67 }
      switch-off_tsni: { claim: "Table 5: F of TSNI integral, switch-off", paper: 0.53 }
      switch-off_tsni_with_self: { claim: "Table 5: the same with self-edges", paper: 0.4 }
      best_on: { claim: "Table 5: TSNI integral is the best on switch-on", paper: true }
      best_off: { claim: "Table 5: Bartlett is the best on switch-off", paper: true }
      above_random: { claim: "Table 5: every PPV beats random, but for TSNI on switch-off", paper: true }
      cantone: { claim: "Table 5: TSNI in Cantone et al.", not_testable: Quoted from other work. }
    table6:
      projection_leads: { claim: "Conclusion: on HeLa the projection methods beat TSNI integral", paper: true, note: Against the stand-in reference. }
      sambo: { claim: "Table 6: F of 0.40, 0.47 and 0.17 against Sambo's network", not_testable: &lost That network was not found. }
      lozano: { claim: "Table 6: F of 0.56, 0.60 and 0.26 against Lozano's network", not_testable: *lost }
      peers: { claim: "Conclusion: they match CNET and GGGM", not_testable: Those scores are against networks that were not found. }
