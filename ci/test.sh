#!/usr/bin/env bash
# Installs what is missing, builds clcheck with its tests, runs them and writes build/tests.xml (JUnit).
# Arguments go to ctest, as in: ci/test.sh -R oil_painting
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

prepare build test
configure -DCLCHECK_BUILD_TESTS=ON
build
step "Testing"
# Some tests only wait, so one more than there are cores keeps them busy.
ctest --test-dir build --parallel "$(($(nproc) + 1))" --output-on-failure --no-tests=error --timeout 300 \
    --output-junit tests.xml "$@"
