"""Users' files in, networks out, and public data downloads."""
