#!/usr/bin/env bash
# usage: system_packages.sh PACKAGE...
#
# Installs those packages of Debian or Ubuntu, as root or through sudo, unless all are there already.
# It leaves apt with its lists, so `apt-get download` works afterwards.
set -euo pipefail

installed=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>/dev/null || true)
if (($(grep -cx installed <<<"$installed") == $#)) && compgen -G '/var/lib/apt/lists/*_Packages*' >/dev/null; then
  exit 0
fi

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get -qq update
"${as_root[@]}" apt-get -qq install --no-install-recommends "$@" >/dev/null
