"""Estimators: each public module is one method, with an `infer` function."""
