#!/usr/bin/env bash
# usage: window_systems.sh FOLDER
#
# Gets what tests/window needs and conda-forge lacks, from Debian or Ubuntu. Only where CI is set
# does it install anything in the system; elsewhere, tests skip for what is missing.
set -euo pipefail
folder=$1
type -P apt-get >/dev/null || exit 0

[[ -z ${CI:-} ]] || "$(dirname "$0")/system_packages.sh" xvfb xdotool weston

# The system's lavapipe can present to Wayland. It is only unpacked, so no other program finds it.
[[ ! -d $folder ]] || exit 0
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
cd "$unpacked"
if ! apt-get -qq -o APT::Sandbox::User="$(id -un)" download mesa-vulkan-drivers; then
  echo "warning: could not download mesa-vulkan-drivers, which the Wayland test needs" >&2
  exit 0
fi
dpkg-deb --extract ./*.deb files
mkdir driver
mv files/usr/lib/*/libvulkan_lvp.so driver
sed -E 's|("library_path": *)".*"|\1"./libvulkan_lvp.so"|' files/usr/share/vulkan/icd.d/lvp_icd*.json \
  >driver/icd.json
mv driver "$folder"
