# Each format's own library: the readers' peers, and their oracle. These do not all install beside environment.yml,
# and nor does sktime, which also gives MiniRocket.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - librosa
  - numba
  - openpyxl
  - pandas
  - pyarrow
  - pyedflib
  - pysoundfile
  - scipy
  - sktime
  - wfdb
