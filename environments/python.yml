# What builds the Python module, in .env/python. The module runs on the main environment's Python.
name: halyard-python
channels:
  - conda-forge
dependencies:
  - nanobind=2.12.0
  - python=3.12.15
