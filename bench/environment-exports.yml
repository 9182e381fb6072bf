# The libraries that read the exports back, beside those of environment-formats.yml.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - aeon
      - crowsetta
      - label-studio-sdk
