#!/usr/bin/env bash
# Builds dist/vesseltubes-*.whl with every library that it needs inside. Run it with `./run wheel`.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
plain=$(mktemp -d)
trap 'rm -rf "$plain"' EXIT

# ccache has the objects of build/ only under the compiler's name there; scikit-build-core would call it g++.
export CXX=${CXX:-c++} CMAKE_CXX_COMPILER_LAUNCHER=ccache
python -m pip wheel --verbose --no-build-isolation --no-deps --no-index --wheel-dir "$plain" "$root" >&2
python "$root/tools/bundle_wheel.py" "$plain"/*.whl "$CONDA_PREFIX" "$root/dist"
