#!/usr/bin/env bash
# Installs what is missing, builds clcheck and prints the tables of docs/performance.md.
# Arguments go to measure.py, as in: benchmarks/run.sh --device gpu launches
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../ci/common.sh"

prepare build test benchmark programs
configure -DCLCHECK_BUILD_TESTS=ON
build
exec python3 benchmarks/measure.py "$@"
