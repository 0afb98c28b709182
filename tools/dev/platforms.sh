# Other platforms and configurations

# build_variant NAME [ARGS]: builds and installs the runtime alone in $build_dir/NAME, and links
# tests/cross against that install. ARGS go to both runs of cmake.
build_variant() {
  local folder=$build_dir/$1
  quietly cmake -S "$root" -B "$folder" -G Ninja -DHALYARD_BUILD_TOOLS=OFF -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    "-DCMAKE_PREFIX_PATH=$HALYARD_ENV" "${@:2}"
  quietly cmake --build "$folder"
  quietly cmake --install "$folder" --prefix "$folder/prefix"
  quietly cmake -S "$root/tests/cross" -B "$folder/consumer" -G Ninja \
    "-DCMAKE_PREFIX_PATH=$folder/prefix" "${@:2}"
  quietly cmake --build "$folder/consumer"
}

# build_with_zig TARGET [ARGS]. zig's debug information and checks would only lengthen the build.
build_with_zig() {
  ensure_pip_env zig
  ZIG_GLOBAL_CACHE_DIR=$envs/zig-cache build_variant "$1" --toolchain "$root/cmake/zig.cmake" \
    "-DZIG=$envs/zig/lib/python3.12/site-packages/ziglang/zig" "-DZIG_TARGET=$1" \
    "-DCMAKE_CXX_FLAGS=-O0 -g0 -fno-sanitize=undefined" "${@:2}"
}

## cross-compile the runtime for macOS, and as a static library for musl, which is also run
cmd_test-cross() {
  build_with_zig aarch64-macos
  say "aarch64-macos: compiled and linked"
  build_with_zig x86_64-linux-musl -DHALYARD_STATIC=ON
  # A static musl program cannot load a Vulkan driver.
  "$build_dir/x86_64-linux-musl/consumer/consumer" cpu
}

## build the smallest runtime that has Vulkan, check that it runs, and print its size
cmd_size() {
  build_variant small "-DCMAKE_CXX_COMPILER=$HALYARD_ENV/bin/g++" -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -DHALYARD_BACKEND_CPU=OFF
  "$build_dir/small/consumer/consumer" vulkan >&2
  strip -o "$build_dir/small/stripped.so" "$build_dir/small/lib/libhalyard.so"
  echo "MinSizeRel with link-time optimisation and only Vulkan, stripped:" \
    "$(($(stat -c %s "$build_dir/small/stripped.so") / 1000)) kB (budget: 1000 kB)"
}

## cross-compile the runtime, and test its CPU backend under qemu-user
cmd_test-aarch64() {
  local folder=$build_dir/aarch64 emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
  type -P aarch64-linux-gnu-g++ qemu-aarch64 >/dev/null && [[ -d /usr/src/googletest ]] ||
    die "this takes Debian's packages g++-aarch64-linux-gnu, qemu-user and googletest"
  build halyard_cli
  # ThreadSanitizer does not start under the emulator.
  quietly cmake -S "$root" -B "$folder" --preset dev --toolchain "$root/cmake/aarch64-linux-gnu.cmake" \
    -DCMAKE_{C_COMPILER=aarch64-linux-gnu-gcc,CXX_COMPILER=aarch64-linux-gnu-g++} \
    -DHALYARD_BUILD_TOOLS=OFF "-DHALYARD_PACK_PROGRAM=$build_dir/bin/halyard" \
    -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DFETCHCONTENT_SOURCE_DIR_GTEST=/usr/src/googletest \
    -DHALYARD_HAS_THREAD_SANITIZER=OFF
  cmake --build "$folder" -- --quiet >&2
  "${emulator[@]}" -cpu neoverse-n1 "$folder/bin/halyard_cpu_tests" --gtest_brief=1
  "${emulator[@]}" -cpu neoverse-n1 "$folder/bin/halyard_cpu_pool_tests" --gtest_brief=1
  "${emulator[@]}" -cpu neoverse-n1 "$folder/bin/halyard-conformance" --gtest_brief=1 --device cpu \
    --gtest_filter='-Graphics*'
}
