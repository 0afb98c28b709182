# What `./dev lint` and `./dev format` add, in .env/lint.
name: halyard-lint
channels:
  - conda-forge
dependencies:
  - clang-tools=22.1.0
  - clang=22.1.0
  - ruff=0.16.9
  - mypy=1.20.0
  - shellcheck=0.11.0
  - python=3.12.15
