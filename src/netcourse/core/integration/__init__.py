"""From dynamics and a protocol to courses: one integrator for each family of rates."""
