"""The compiled kernels and numerical steps that the methods share."""
