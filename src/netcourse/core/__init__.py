"""The types that every other sub-package exchanges, and the machinery that they share."""
