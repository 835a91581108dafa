# The libraries alone: jobs run the checkout's own code, which the Snakefile puts on their path.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python =3.12
