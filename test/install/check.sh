#!/usr/bin/env bash
# Installs the library from a finished build, then builds and runs an outside project with it.
# usage: ./run exec test/install/check.sh [BUILD_DIR]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "${1:-$root/build}" --component Development --prefix "$work/first" >/dev/null
# An installed package must work wherever it is moved to, and without the checkout.
mv "$work/first" "$work/prefix"
if grep -rF --include='*.cmake' -e "$root/include" -e "$root/src" -e "$root/build" "$work/prefix"; then
  echo "The installed package refers to the checkout" >&2
  exit 1
fi

cp -R "$root/test/install/consumer" "$work/source"
cmake -S "$work/source" -B "$work/build" -DCMAKE_PREFIX_PATH="$work/prefix" --log-level=WARNING
cmake --build "$work/build"
"$work/build/consumer"
