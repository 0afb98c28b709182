# Tests

run_tests() {
  export XDG_CACHE_HOME=$build_dir/cache # Drivers cache there too.
  exec ctest --output-on-failure --no-tests=error --parallel "$(nproc)" --test-dir "$@"
}

# sanitize KIND [ARGS]. Its folder is beside the main one, so that ccache sees the same paths in both.
sanitize() {
  local packer=$build_dir/bin/halyard build_dir=$build_dir-$1
  configure "-DHALYARD_SANITIZE=$1" "-DHALYARD_PACK_PROGRAM=$packer"
  build halyard_sanitized_tests
  (run_tests "$build_dir" --label-regex sanitized "${@:2}")
}

# configure_fuzzers LEVEL: at that level of optimisation, in the folder that $fuzzers then names.
# libFuzzer comes with the system's clang, which has to use the system's linker.
configure_fuzzers() {
  type -P clang++-19 >/dev/null || die "fuzzing needs clang++-19 on PATH; see SECURITY.md"
  fuzzers=$build_dir/fuzz-O$1
  quietly cmake -S "$root/tests/fuzz" -B "$fuzzers" -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 \
    "-DCMAKE_CXX_FLAGS=-O$1" "-DCMAKE_PREFIX_PATH=$HALYARD_ENV" "-DHALYARD_LIBRARY_DIR=$build_dir/lib" \
    "-DCMAKE_EXE_LINKER_FLAGS=--ld-path=/usr/bin/ld -L$HALYARD_ENV/lib -Wl,-rpath,$HALYARD_ENV/lib"
}

## [ARGS]: build and run the main tests (.ci/run has all); ARGS go to ctest
cmd_test() {
  [[ -z ${CI:-} ]] || ensure_env cuda environments/cuda.yml # There, no test may skip for nvcc.
  ensure_pip_env slang
  configure_with_python
  build
  run_tests "$build_dir" "$@"
}

## [KIND] [ARGS]: test under the `address` or `thread` sanitizer, or each; ARGS go to ctest
cmd_sanitize() {
  build halyard_cli
  kinds=(address thread)
  [[ ${1:--} == -* ]] || { kinds=("$1") && shift; }
  for kind in "${kinds[@]}"; do sanitize "$kind" "$@"; done
}

## [ARGS]: test libhalyard_webgpu from C++, and through wgpu-py and pygfx; ARGS go to pytest
cmd_test-webgpu() {
  ensure_pip_env pygfx
  configure_with_webgpu
  build halyard_webgpu_tests
  export XDG_CACHE_HOME=$build_dir/cache HALYARD_WEBGPU_LIBRARY=$build_dir/lib/libhalyard_webgpu.so
  (($#)) || halyard_webgpu_tests --gtest_brief=1
  exec "$envs/pygfx/bin/python" -B -m pytest -q "$root/tests/webgpu" "$@"
}

## test presentation and examples/scene under Xvfb and Weston; ARGS go to pytest
cmd_test-window() {
  "$root/tools/window_systems.sh" "$envs/system-lavapipe"
  configure_with_scene
  configure_with_webgpu
  build halyard_scene halyard_x11_tests
  export XDG_CACHE_HOME=$build_dir/cache
  exec python -B -m pytest -q -rs "$root/tests/window" "$@"
}

## [ARGS]: run the conformance suite on Debian's lavapipe and on SwiftShader
cmd_test-drivers() {
  build halyard_conformance
  local driver status=0
  local -A runs
  for driver in lavapipe swiftshader; do
    "$root/tools/unpack_driver.sh" "$driver" "$envs/system-$driver"
  done
  for driver in lavapipe swiftshader; do
    VK_DRIVER_FILES=$envs/system-$driver/icd.json XDG_CACHE_HOME=$build_dir/cache \
      halyard-conformance --device vulkan --gtest_brief=1 "$@" &>"$build_dir/$driver.log" &
    runs[$driver]=$!
  done
  for driver in lavapipe swiftshader; do
    wait "${runs[$driver]}" || status=$?
    sed "s/^/$driver: /" "$build_dir/$driver.log"
  done
  return "$status"
}

## [ARGS]: build the fuzzers with clang 19, and run them; --help lists the options
cmd_fuzz() {
  build halyard_cli
  # Optimising takes longer than a short run does.
  if [[ " $* " == *" --seconds"* ]]; then configure_fuzzers 1; else configure_fuzzers 0; fi
  exec python -B "$root/tests/fuzz/fuzz.py" --build "$fuzzers" "$@"
}
