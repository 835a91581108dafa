"""The parts of the method bayes: sparse sigmoid rate laws, averaged over sets of regulators."""
