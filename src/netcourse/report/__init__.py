"""What a reader sees of one fit: the page, the figures and the view in a notebook."""
