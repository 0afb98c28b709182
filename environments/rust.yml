# What builds naga on a machine without a recent cargo, in .env/rust.
name: halyard-rust
channels:
  - conda-forge
dependencies:
  - rust=1.95.0
