"""The parts of `lotka-volterra`."""
