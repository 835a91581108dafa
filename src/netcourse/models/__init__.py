"""Systems with a known network: each public module is one model, with a `simulate` function."""
