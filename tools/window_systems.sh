#!/usr/bin/env bash
# usage: window_systems.sh FOLDER
#
# Gets what tests/window needs and conda-forge lacks, from Debian or Ubuntu. Only where CI is set
# does it install anything in the system; elsewhere, tests skip for what is missing.
set -euo pipefail
folder=$1
type -P apt-get >/dev/null || exit 0

[[ -z ${CI:-} ]] || "$(dirname "$0")/system_packages.sh" xvfb xdotool weston

# The system's lavapipe can present to Wayland.
"$(dirname "$0")/unpack_driver.sh" lavapipe "$folder" ||
  echo "warning: the Wayland test needs that driver" >&2
