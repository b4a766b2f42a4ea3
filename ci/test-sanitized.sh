#!/usr/bin/env bash
# Runs the unit tests that need no driver under ASan and UBSan. It builds in build-sanitized, file by file, and so also
# finds most includes that a unity build lets a source borrow from its neighbours. Arguments go to ctest.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

units=(analysis case causes compare explain host_model model race_model reports runner suppress)
# These start the program itself.
not_units='^reports[.](ExplainCommand|ReportCommand|Manual/|browser)'

prepare build test clang
# Where this package is not offered, the runtime comes with the compiler.
if is_available "libclang-rt-$clang-dev"; then
    install_packages sanitizer-runtime
fi
step "Building with sanitizers"
# Clang takes half of GCC's time for this. It is GCC's warnings that the code is held to.
cmake -S . -B build-sanitized --log-level=WARNING -G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-g1 \
    -DCMAKE_CXX_FLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -w' \
    "-DCMAKE_CXX_COMPILER=clang++-$clang" -DCLCHECK_WERROR=OFF \
    -DCLCHECK_BUILD_TESTS=ON -DCLCHECK_INCREMENTAL_INSTRUMENTER=ON "-DCLCHECK_CLANG_VERSION=$clang"
cmake --build build-sanitized --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${units[@]/%/_tests}"

step "Testing with sanitizers"
# Clang's headers poison the memory of its allocators, and its libraries, which have no ASan, then hand that out.
export ASAN_OPTIONS=allow_user_poisoning=0 UBSAN_OPTIONS=print_stacktrace=1
wanted=$(IFS='|' && echo "${units[*]}")
ctest --test-dir build-sanitized --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 300 \
    --tests-regex "^($wanted)[.]" --exclude-regex "$not_units" "$@"
