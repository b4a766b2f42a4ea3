#!/usr/bin/env bash
# Runs the unit tests that need no driver under ASan and UBSan. It builds them in build-sanitized. Arguments go to ctest.
# Then the heap hook's tests and the layer, with random host programs, run under ASan and under TSan.
# CLCHECK_TEST_SEEDS=N runs that many programs.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

units=(analysis case causes compare core explain heap host_model race_cells reports runner suppress suspects)
# These start the program itself.
not_units='^reports[.](ExplainCommand|ReportCommand|Manual/|browser)'
# The sanitizers themselves stop the other faults, or keep the hook from seeing them.
faults=(out_of_bounds race unwritten dropped_dependency changed_source use_after_release launch_while_mapped)

# build_sanitized FOLDER SANITIZERS TARGET...
build_sanitized() {
    # Clang takes half of GCC's time for this. It is GCC's warnings that the code is held to.
    # The sanitizer's runtime is in the program, so the layer is linked with its symbols undefined.
    cmake -S . -B "$1" --log-level=WARNING -G Ninja -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-g1 \
        -DCMAKE_CXX_FLAGS="-fsanitize=$2 -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -w" \
        -DCMAKE_CXX_STANDARD_LIBRARIES=-Wl,-z,undefs "-DCMAKE_CXX_COMPILER=clang++-$clang" -DCLCHECK_WERROR=OFF \
        -DCLCHECK_BUILD_TESTS=ON -DCLCHECK_INCREMENTAL_INSTRUMENTER=ON "-DCLCHECK_CLANG_VERSION=$clang"
    cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:3}"
}

# run_random_host FOLDER STATUS SEED [FAULT]
run_random_host() {
    local log=$1/random_host.log status=0
    "$1/staged/bin/clcheck" exec --timeout 300 -- "$1/bin/random_host" "${@:3}" >/dev/null 2>"$log" || status=$?
    if ((status != $2)) || grep -q 'Sanitizer\|clcheck: the program' "$log"; then
        cat "$log"
        die "random_host ${*:3} ended with status $status in $1"
    fi
}

# run_random_hosts FOLDER has the ordinary build's programs drive that folder's layer.
run_random_hosts() {
    local seed index
    rm -rf "$1/staged"
    mkdir -p "$1/staged/bin" "$1/staged/lib"
    cp build/bin/clcheck "$1/staged/bin"
    cp -r build/lib/clcheck "$1/staged/lib"
    cp "$1/lib/clcheck/libclcheck-layer.so" "$1/staged/lib/clcheck"
    for ((seed = 0; seed < ${CLCHECK_TEST_SEEDS:-4}; ++seed)); do
        run_random_host "$1" 0 "$seed"
    done
    for index in "${!faults[@]}"; do
        run_random_host "$1" 1 "$index" "${faults[index]}"
    done
}

prepare build test clang
# Where this package is not offered, the runtime comes with the compiler.
if is_available "libclang-rt-$clang-dev"; then
    install_packages sanitizer-runtime
fi
build_program

step "Building with ASan and UBSan"
build_sanitized build-sanitized address,undefined "${units[@]/%/_tests}" clcheck-layer random_host

step "Testing with ASan and UBSan"
# Clang's headers poison the memory of its allocators, and its libraries, which have no ASan, then hand that out.
# LeakSanitizer guesses the extent of a loaded library's thread-local block from its address, and can crash on a wrong guess.
export ASAN_OPTIONS=allow_user_poisoning=0:intercept_tls_get_addr=0 UBSAN_OPTIONS=print_stacktrace=1
wanted=$(IFS='|' && echo "${units[*]}")
ctest --test-dir build-sanitized --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 300 \
    --tests-regex "^($wanted)[.]" --exclude-regex "$not_units" "$@"
LSAN_OPTIONS=suppressions=$PWD/tests/random_hosts/driver_leaks.txt:print_suppressions=0 run_random_hosts build-sanitized

step "Building with TSan"
build_sanitized build-sanitized-threads thread heap_tests clcheck-layer random_host

step "Testing with TSan"
# Each needs a process of its own, since some leave stale entries in the hook's table.
ctest --test-dir build-sanitized-threads --output-on-failure --no-tests=error --timeout 300 --tests-regex '^heap[.]'
run_random_hosts build-sanitized-threads
