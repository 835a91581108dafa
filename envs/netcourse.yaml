# The libraries alone: jobs run the checkout's own code, which the Snakefile puts on their path.
channels:
  - conda-forge
dependencies:
  - python =3.14
  - pip
  # conda-forge lacks current builds of several of these for this Python, and one source avoids mixed binaries.
  - pip:
      - charset-normalizer==3.5.3
      - filelock==4.7.0
      - jinja2==3.1.6
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.5.5
      - pandas==3.1.2
      - platformdirs==4.16.0
      - pooch==1.9.0
      - pyarrow==27.0.0
      - pygraphviz==2.0.4
      - python-calamine==0.12.0
      - python-libsbml==5.22.0
      - pyyaml==6.0.5
      - rdata==1.1.0
      - requests==2.34.2
      - scikit-learn==1.10.0
      - scipy==1.18.1
      - seaborn==0.13.2
      - statsmodels==0.15.0
      - tenacity==9.3.0
      - threadpoolctl==3.8.0
      - urllib3==2.8.1
