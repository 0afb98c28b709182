# The archive

# Makes the archive, after bringing up to date the plugins that have been built before.
package() {
  local name folders=()
  plugins=()
  configure_with_webgpu
  build halyard_cli halyard_webgpu
  for name in cuda gles tracy; do
    [[ -f $build_dir/$name/build.ninja ]] || continue
    ((${#plugins[@]})) || install_prefix
    cmake --build "$build_dir/$name" -- --quiet >&2
    plugins+=("$name")
    folders+=("$build_dir/$name")
  done
  quietly cpack --config "$build_dir/CPackConfig.cmake" -B "$build_dir/dist" \
    -D "HALYARD_PLUGIN_BUILDS=$(IFS=';' && echo "${folders[*]}")"
  archive=$build_dir/dist/$(sed -n 's/^set(CPACK_PACKAGE_FILE_NAME "\(.*\)")/\1/p' "$build_dir/CPackConfig.cmake").tar.gz
}

## make an archive in build/dev/dist, with the plugins that have been built
cmd_package() {
  package
  echo "$archive"
}

## use that archive, and the sources as a subproject, with the system's compilers
cmd_test-package() {
  package
  HALYARD_ARCHIVE=$archive HALYARD_PLUGINS=${plugins[*]} \
    exec python -B -m pytest -q -rs "$root/tests/package" "$@"
}
