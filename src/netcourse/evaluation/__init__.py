"""Scores, edge classification, consensus and tuning."""
