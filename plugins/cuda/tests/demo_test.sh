#!/bin/sh
# usage: demo_test.sh HALYARD BUNDLE
# Runs the demo job from one bundle on all three backends. Each must give the reference's bytes.
set -eu
halyard=$1 bundle=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$halyard" demo --shaders "$bundle" --write-job "$work"
for device in vulkan cpu cuda; do
  "$halyard" run "$work/job.json" --device "$device" --out "$work/$device"
  cmp "$work/expected.npy" "$work/$device/y.npy"
done
