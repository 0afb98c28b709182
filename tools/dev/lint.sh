# Linting, formatting and docs

lint() {
  ensure_env lint environments/lint.yml
  use_node
  ensure_npm_env
  python -B "$root/tools/lint.py" --tools "$envs/lint/bin" --cargo "$(find_cargo)" "$@"
}

## [FILE...]: check with each language's formatter, linter and type checker
cmd_lint() {
  configure_with_bench
  configure_with_node
  configure_with_scene
  configure_with_python
  build halyard_generated
  builds=(--build "$build_dir")
  for project in plugins/cuda plugins/gles plugins/tracy examples/backend tests/cross tests/fuzz; do
    (($# == 0)) || [[ $(realpath -m -- "$@") == *"/$project/"* ]] || continue
    [[ $project != */cuda ]] || ensure_env cuda environments/cuda.yml
    [[ $project != */tracy ]] || ensure_env tracy environments/tracy.yml
    [[ $project == tests/fuzz ]] || install_prefix
    configure_project "$project"
    builds+=(--build "$build_dir/${project##*/}")
  done
  lint "${builds[@]}" "$@"
}

## [FILE...]: rewrite sources in the project's format
cmd_format() {
  lint --fix "$@"
}

## [ARGS]: write the API reference; with --check, verify it and the manual's links instead
cmd_docs() {
  ensure_env docs environments/docs.yml
  PYTHONPATH=$root/tools exec "$envs/docs/bin/python" -B -m reference "$@"
}

## test the generator of the API reference
cmd_test-docs() {
  ensure_env docs environments/docs.yml
  exec "$envs/docs/bin/python" -B -m pytest -q "$root/tests/reference"
}
