# Models

# run_llm ENVIRONMENT ARGS: runs that environment's Python with the module and examples/llm.
run_llm() {
  configure_with_python
  build halyard_python
  PYTHONPATH=$PYTHONPATH:$root/examples/llm exec "$envs/$1/bin/python" -B "${@:2}"
}

## ARGS: turn an ONNX or MLIR model into a job; see docs/guides/models.md
cmd_import() {
  ensure_pip_env models
  build halyard_cli # It checks the job.
  exec "$envs/models/bin/python" "$root/tools/import_model.py" "$@"
}

## [ARGS]: run real models on Halyard and on IREE's runtime, and compare them
cmd_compare() {
  ensure_pip_env models
  build halyard_cli
  exec "$envs/models/bin/python" "$root/bench/models/compare.py" "$@"
}

## build, and test the importer
cmd_test-import() {
  ensure_pip_env models
  build halyard_cli
  exec "$envs/models/bin/python" -m pytest -q "$root/tests/models" "$@"
}

## [ARGS]: generate text with a language model; --help lists its options
cmd_llm() {
  ensure_pip_env llm
  run_llm llm "$root/examples/llm/generate.py" "$@"
}

## compare the model's choice of tokens with that of Transformers
cmd_llm-agreement() {
  ensure_env transformers environments/transformers.yml
  run_llm transformers "$root/bench/llm/agreement.py" "$@"
}

## compare the model's speed with that of the llama-bench on PATH
cmd_llm-speed() {
  ensure_pip_env llm
  run_llm llm "$root/bench/llm/speed.py" "$@"
}

## [ARGS]: test the language model on tiny random weights; ARGS go to pytest
cmd_test-llm() {
  ensure_pip_env llm
  export XDG_CACHE_HOME=$build_dir/cache
  run_llm llm -m pytest -q "$root/tests/llm" "$@"
}
