"""The tuning, figures and tables of paper B (Vashishtha et al. 2015)."""
