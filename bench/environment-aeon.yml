# aeon reads the exports back. It needs an older NumPy than environment-formats.yml has.
channels:
  - conda-forge
dependencies:
  - aeon
