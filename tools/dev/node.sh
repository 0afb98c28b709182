# The npm package

use_node() {
  ensure_env node environments/node.yml
  export PATH=$envs/node/bin:$PATH
}

configure_with_node() {
  use_node
  configure_with_webgpu
  configure "-DHALYARD_NODE_PREFIX=$envs/node"
}

# Installs package.json's tools and peers in .env/npm, and links node_modules to them.
ensure_npm_env() (
  prefix=$envs/npm
  use_node
  lock "$prefix"
  if ! cmp -s "$root/package-lock.json" "$prefix/.made-from"; then
    say "creating .env/npm from package-lock.json"
    mkdir -p "$prefix"
    cp "$root"/package{,-lock}.json "$prefix"
    quietly npm ci --prefix "$prefix" --ignore-scripts --no-audit --no-fund ||
      die "could not create .env/npm; it needs a route to the npm registry"
    cp "$root/package-lock.json" "$prefix/.made-from"
  fi
  ln -sfn "$prefix/node_modules" "$root/node_modules"
)

# Builds the package, for scripts that find it by HALYARD_NODE_PACKAGE.
build_for_node_scripts() {
  configure_with_node
  ensure_npm_env
  build halyard_node
  export HALYARD_NODE_PACKAGE=$build_dir/node
}

## build the npm package, in build/dev/node
cmd_node() {
  configure_with_node
  build halyard_node
  echo "$build_dir/node"
}

## [ARGS]: test that package, and three.js and TensorFlow.js on it; ARGS go to node --test
cmd_test-node() {
  build_for_node_scripts
  export XDG_CACHE_HOME=$build_dir/cache HALYARD_WGPU_NATIVE=$wgpu_folder/libwgpu_native-release.so
  exec node --expose-gc --test --test-reporter=spec "$@" "$root"/tests/node/*.test.js
}

## [ARGS]: time JavaScript programs on it, beside Dawn; --help lists the options
cmd_bench-node() {
  build_for_node_scripts
  exec node "$root/bench/node/main.js" "$@"
}
