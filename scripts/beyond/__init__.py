"""The study beyond the papers."""
