"""Functions from tables to Axes, and one style."""
