#!/bin/sh
# usage: with_gpu.sh HALYARD COMMAND...
# Runs the command if there is a CUDA device. Otherwise it gives the reason and exits with 77, which
# CTest takes for a skip. With HALYARD_REQUIRE_CUDA set, a missing device is a failure.
devices=$("$1" devices 2>&1)
shift
if ! printf '%s\n' "$devices" | grep -q '^cuda:0'; then
  printf '%s\n' "$devices" | grep cuda || exit 1 # The plugin itself is missing.
  [ -n "${HALYARD_REQUIRE_CUDA:-}" ] && exit 1
  exit 77
fi
exec "$@"
