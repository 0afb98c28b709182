# The Python module

configure_with_python() {
  ensure_env python environments/python.yml
  configure -DHALYARD_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$HALYARD_ENV/bin/python" \
    "-Dnanobind_DIR=$envs/python/lib/python3.12/site-packages/nanobind/cmake"
}

install_for_wheel() {
  configure_with_webgpu
  build halyard_cli halyard_webgpu
  quietly cmake --install "$build_dir" --prefix "$build_dir/prefix" --component halyard
}

## [ARGS]: build the Python module, then run `python ARGS` with it
cmd_python() {
  configure_with_python
  build halyard_python
  exec python "$@"
}

## measure what Python adds to the host time of a replay
cmd_bench-python() {
  configure_with_python
  build halyard_python halyard_replay
  exec python "$root/python/bench/replay.py" "$@"
}

## [ARGS]: time everyday tasks through Python and the command, beside wgpu-py
cmd_bench-tasks() {
  ensure_pip_env wgpu
  ensure_pip_env slang
  configure_with_python
  build halyard_python
  exec "$envs/wgpu/bin/python" "$root/python/bench/tasks.py" "$@"
}

## build the wheel, in build/dev/dist
cmd_wheel() {
  install_for_wheel
  CMAKE_PREFIX_PATH=$build_dir/prefix:$HALYARD_ENV CMAKE_CXX_COMPILER_LAUNCHER=ccache \
    python -m pip wheel --no-deps --wheel-dir "$build_dir/dist" -C cmake.source-dir=python \
    -C "build-dir=$build_dir/wheel" "$root"
}

## build a wheel from a git URL, and run it in a fresh virtual environment
cmd_test-wheel() {
  install_for_wheel
  HALYARD_PREFIX=$build_dir/prefix exec python -B -m pytest -q "$root/tests/wheel" "$@"
}
