"""The figures and the table of paper A (Sarmah et al. 2022), a module each, and the parts that they share."""
