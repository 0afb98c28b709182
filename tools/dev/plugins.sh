# Plugins

# build_gles [TARGET]. Its tools are the system's: conda-forge lacks them.
build_gles() {
  type -P spirv-cross >/dev/null || die "OpenGL ES needs spirv-cross on PATH; see docs/guides/gles.md"
  configure "-DHALYARD_SPIRV_CROSS=$(type -P spirv-cross)" # The scene's shaders then get GLSL ES.
  install_prefix
  configure_project plugins/gles "-DHALYARD_SCENE=$build_dir/bin/halyard-scene"
  cmake --build "$build_dir/gles" ${1:+--target} "$@" -- --quiet >&2
}

# Lets what is run next find the OpenGL ES plugin, which is built first if the arguments ask for it.
offer_gles() {
  if [[ " $* " =~ --device[\ =]gles ]]; then build_gles halyard_backend_gles; fi
  local plugin=$build_dir/gles/libhalyard_backend_gles.so
  [[ ! -f $plugin ]] || export HALYARD_BACKEND_PATH=${HALYARD_BACKEND_PATH:+$HALYARD_BACKEND_PATH:}$plugin
}

## [ARGS]: build the CUDA plugin against an install, and test it; ARGS go to ctest
cmd_cuda() {
  ensure_env cuda environments/cuda.yml
  install_prefix
  configure_project plugins/cuda
  cmake --build "$build_dir/cuda" -- --quiet >&2
  run_tests "$build_dir/cuda" "$@"
}

## [ARGS]: the same for the OpenGL ES plugin; see docs/guides/gles.md for what it needs
cmd_gles() {
  configure_with_scene
  build_gles
  build halyard_scene
  run_tests "$build_dir/gles" "$@"
}

## [ARGS]: build the Tracy library against an install, and test it on a fake client
cmd_tracy() {
  ensure_env tracy environments/tracy.yml
  install_prefix
  configure_project plugins/tracy
  cmake --build "$build_dir/tracy" -- --quiet >&2
  run_tests "$build_dir/tracy" "$@"
}
