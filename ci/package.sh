#!/usr/bin/env bash
# Installs what is missing, builds clcheck and writes its Debian package to build/.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

prepare build package
build_program
step "Packaging"
cpack --config build/CPackConfig.cmake -B build
