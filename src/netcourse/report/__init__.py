"""The page for one fit."""
