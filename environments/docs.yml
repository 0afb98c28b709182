# What generates the API reference and checks the manual's links, in .env/docs.
name: halyard-docs
channels:
  - conda-forge
dependencies:
  - clang=22.1.0
  - python-clang=22.1.0
  - griffelib=2.0.0
  - markdown-it-py=4.2.0
  - pytest=8.4.2
  - python=3.12.15
