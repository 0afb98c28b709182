#!/usr/bin/env bash
# usage: unpack_driver.sh lavapipe|swiftshader FOLDER
#
# Takes a Vulkan driver out of Debian's package, and makes FOLDER/icd.json name it. Nothing is
# installed, so no other program finds the driver. The libraries that it needs are the system's.
set -euo pipefail
driver=$1 folder=$2
[[ ! -d $folder ]] || exit 0

case $driver in
  lavapipe) package=mesa-vulkan-drivers library=libvulkan_lvp.so manifest='lvp_icd*.json' ;;
  swiftshader) package=chromium-common library=libvk_swiftshader.so manifest=vk_swiftshader_icd.json ;;
  *) echo "unpack_driver.sh: there is no driver \"$driver\"" >&2 && exit 2 ;;
esac

unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
(cd "$unpacked" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$package") || {
  echo "could not download Debian's $package, which has $driver; it takes apt-get" >&2
  exit 1
}
mkdir "$unpacked/driver"
dpkg-deb --fsys-tarfile "$unpacked"/*.deb |
  tar -x -C "$unpacked/driver" --wildcards --transform 's|.*/||' "*/$library" "*/$manifest"
sed -E "s|(\"library_path\": *)\"[^\"]*\"|\1\"./$library\"|" "$unpacked"/driver/*.json >"$unpacked/icd.json"
rm "$unpacked"/driver/*.json
mv "$unpacked/icd.json" "$unpacked/driver"
mv -T "$unpacked/driver" "$folder"
