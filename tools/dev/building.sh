# Building and running

# configure [-DNAME=VALUE...]: configures the build folder, unless it already has the first setting.
configure() (
  lock "$build_dir"
  made=$build_dir/.made-from
  wanted=$(cat "$HALYARD_ENV/.made-from" "$root/CMakePresets.json" "$root"/environments/*)
  [[ -f $made && $(<"$made") == "$wanted" ]] || rm -f "$build_dir"/{,*/}{CMakeCache.txt,build.ninja}
  if [[ ! -f $build_dir/build.ninja ]] ||
    { (($#)) && ! sed 's/:[A-Z]*=/=/' "$build_dir/CMakeCache.txt" | grep -xF -- "${1#-D}" >/dev/null; }; then
    [[ -f $build_dir/build.ninja ]] || set -- -DHALYARD_WGSL=OFF "$@" # See `configure_with_wgsl`.
    quietly cmake -S "$root" -B "$build_dir" --preset dev "$@"
    echo "$wanted" >"$made"
  fi
)

# Every build has WGSL, other than a first `./dev run` that uses none: naga takes a minute to build.
configure_with_wgsl() {
  local cargo
  cargo=$(find_cargo) || exit
  configure -DHALYARD_WGSL=ON "-DHALYARD_CARGO=$cargo" "-DHALYARD_CARGO_TARGET_DIR=$root/build/cargo"
}

build() {
  configure_with_wgsl
  build_as_configured "$@"
}

# Progress goes to standard error, so that the output of `./dev run` can be piped.
build_as_configured() (
  configure
  lock "$build_dir"
  cmake --build "$build_dir" ${1:+--target} "$@" -- --quiet >&2
)

install_prefix() {
  build halyard_installed
  quietly cmake --install "$build_dir" --prefix "$build_dir/prefix"
}

# configure_project FOLDER [-D...]: configures a project that uses the installed package, with the main
# build's compiler and flags, in a folder of the same name in the build folder.
configure_project() {
  local settings names='BUILD_TYPE|(C|CXX)_(COMPILER|COMPILER_LAUNCHER|FLAGS_RELEASE)'
  names+='|COMPILE_WARNING_AS_ERROR|EXPORT_COMPILE_COMMANDS'
  mapfile -t settings < <(sed -En "s/^(CMAKE_($names)):[A-Z]+=/-D\1=/p" "$build_dir/CMakeCache.txt")
  quietly cmake -S "$root/$1" -B "$build_dir/${1##*/}" -G Ninja "${settings[@]}" "${@:2}" \
    "-DCMAKE_PREFIX_PATH=$build_dir/prefix;$HALYARD_ENV;$envs/tracy"
}

wgpu_folder=$envs/wgpu/lib/python3.12/site-packages/wgpu/resources # wgpu-native and its headers

configure_with_webgpu() {
  ensure_pip_env wgpu
  configure "-DHALYARD_WEBGPU_HEADERS=$wgpu_folder"
}

configure_with_bench() {
  ensure_env bench environments/bench.yml
  configure_with_webgpu
  configure "-DHALYARD_WGPU_PREFIX=$wgpu_folder" "-DHALYARD_TBB_PREFIX=$envs/bench"
}

configure_with_scene() {
  ensure_env scene environments/scene.yml
  configure "-DHALYARD_SCENE_PREFIX=$envs/scene"
}

## [ARGS]: build, then run `halyard ARGS`; with no ARGS, the demo
cmd_run() {
  [[ -x $build_dir/bin/halyard ]] || say "building; the first time takes a few minutes"
  if mentions_wgsl "$@"; then configure_with_wgsl; fi
  build_as_configured halyard_cli
  (($#)) || set -- demo
  offer_gles "$@"
  exec halyard "$@"
}

## [TARGET]: build everything, or the named targets
cmd_build() {
  build "$@"
}

## build libhalyard_webgpu.so, which programs written for webgpu.h can use
cmd_webgpu() {
  configure_with_webgpu
  build halyard_webgpu
  echo "$build_dir/lib/libhalyard_webgpu.so"
}

## COMMAND...: run a command in the environment, with the built `halyard` on PATH
cmd_exec() {
  (($#)) || die "exec needs a command"
  offer_gles
  exec "$@"
}

## [ARGS]: build and run the benchmarks beside raw Vulkan and wgpu-native
cmd_bench() {
  configure_with_bench
  build halyard_bench
  exec halyard-bench "$@"
}

## [ARGS]: build and run examples/scene; --help lists its options
cmd_scene() {
  configure_with_scene
  offer_gles "$@"
  build halyard_scene
  exec halyard-scene "$@"
}
