# Tracy's headers, in .env/tracy. The client beside them broadcasts as soon as it is loaded, so
# nothing here links it.
name: halyard-tracy
channels:
  - conda-forge
dependencies:
  - tracy-profiler-client=0.13.1
