# The libraries alone: jobs run the checkout's own code, which the Snakefile puts on their path.
channels:
  - conda-forge
dependencies:
  - python =3.12
  - charset-normalizer =3
  - filelock =4
  - jinja2 =3.1
  - matplotlib-base =3.11
  - numba =0.68
  - numpy =2.5
  - pandas =3.0
  - platformdirs =4
  - pooch =1.9
  - pyarrow =25
  - python-calamine =0.6
  - python-libsbml =5
  - pyyaml =6
  - rdata =1.1
  - scikit-learn =1.9
  - scipy =1.18
  - statsmodels =0.15
