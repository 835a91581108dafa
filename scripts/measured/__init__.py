"""Figures and tables of the study on measured time courses."""
