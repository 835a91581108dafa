"""Experiment design and the comparison of contexts, from a finished fit."""
