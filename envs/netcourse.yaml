# The libraries alone: jobs run the checkout's own code, which the Snakefile puts on their path.
channels:
  - conda-forge
dependencies:
  - python =3.14
  - charset-normalizer =3.5
  - filelock =4.2
  - jinja2 =3.1
  - matplotlib-base =3.11
  - numpy =2.5
  - pandas =3.0
  - platformdirs =4.13
  - pooch =1.9
  - pyarrow =25
  - python-libsbml =5.21
  - pyyaml =6.0
  - rdata =1.1
  - requests =2.34
  - scikit-learn =1.9
  - scipy =1.18
  - seaborn-base =0.13
  - statsmodels =0.15
  - tenacity =9.2
  - threadpoolctl =3.7
  - urllib3 =2.8
  - pip
  # conda-forge's builds of these for this Python are too old.
  - pip:
      - numba==0.68.1
      - pygraphviz==2.0.4
      - python-calamine==0.12.0
