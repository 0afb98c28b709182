# What builds the npm package, in .env/node. The oldest Node that the package supports is the 20th.
name: halyard-node
channels:
  - conda-forge
dependencies:
  - nodejs=20.20.2
  - patchelf=0.17.2
