# What `./dev llm-agreement` compares with, in .env/transformers. PyPI's PyTorch would bring CUDA.
name: halyard-transformers
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - pytorch-cpu=2.13.0
  - transformers=5.17.0
  - ml_dtypes=0.5.4
