#!/usr/bin/env bash
# Installs what is missing, builds clcheck, runs the cases in cases/ and writes build/report.html.
# Arguments go to `clcheck run`, as in: ci/suite.sh --device gpu
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

prepare build
build_program
step "Running the suite"
build/bin/clcheck run cases --html build/report.html "$@"
