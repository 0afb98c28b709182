# Linting and formatting

lint() {
  ensure_env lint environments/lint.yml
  python -B "$root/tools/lint.py" --tools "$envs/lint/bin" "$@"
}

## [FILE...]: check with clang-format, clang-tidy, ruff, mypy and shellcheck
cmd_lint() {
  configure_with_bench
  configure_with_scene
  configure_with_python
  build halyard_generated
  builds=(--build "$build_dir")
  for project in plugins/cuda plugins/gles plugins/tracy examples/backend tests/fuzz; do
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
