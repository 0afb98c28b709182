# What `./dev lint` and `./dev format` add, in .env/lint.
name: halyard-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=21.1.8
  - clang=21.1.8
  - ruff=0.16.9
  - mypy=2.3.0
  - python=3.11
