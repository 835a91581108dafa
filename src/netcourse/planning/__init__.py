"""Prediction and experiment design, on fitted dynamics alone."""
