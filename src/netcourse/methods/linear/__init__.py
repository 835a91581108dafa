"""The linear model that `dlmra` and `dlmra-ml` share, and the parts of each fit."""
