# The Python peers of the benchmarks, and the oracle of the tests.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - fastcluster
  - networkx
  - python-igraph
  - scikit-learn
  - scipy
  - tslearn
