#!/usr/bin/env bash
# Builds examples/smoothing outside the checkout in the two ways that users get clcheck: from the Debian package,
# unpacked to another place than /usr, and through FetchContent. The second takes the newest Clang that is supported,
# so that both ends of the range are built. examples/histogram is run from the Debian package, and from what pip
# installs. It needs the build that ci/test.sh leaves.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT

# test_example NAME CMAKE-OPTION... wants the example's tests to pass, and all to fail once its kernel has a fault.
test_example() {
    local project="$scratch/$1"
    cp -r examples/smoothing "$project"
    cmake -S "$project" -B "$project/build" -G Ninja --log-level=WARNING "${@:2}"
    cmake --build "$project/build" --parallel "$(nproc)"
    ctest --test-dir "$project/build" --output-on-failure --no-tests=error

    sed -i 's/max(i - 1, 0)/i - 1/' "$project/kernels/smooth.cl"
    ! ctest --test-dir "$project/build" --output-on-failure >"$project/log" 2>&1 || die "the tests missed a fault"
    if ! grep -q '3 tests failed out of 3' "$project/log" || ! grep -q 'smooth.cl:5: Failure' "$project/log"; then
        die "the fault was not reported at its line by every test: $(cat "$project/log")"
    fi
}

# test_python_example NAME COMMAND... wants the same of the Python example, with COMMAND as the interpreter. The fault
# breaks no rule, so only the example's own comparison can lead to it.
test_python_example() {
    local project="$scratch/$1"
    cp -r examples/histogram "$project"
    env --chdir="$project" "${@:2}" -m pytest --clcheck --quiet

    sed -i 's/bin <= last/bin < last/' "$project/histogram.py"
    ! env --chdir="$project" "${@:2}" -m pytest --clcheck >"$project/log" 2>&1 || die "the tests missed a fault"
    if ! grep -q '1 failed, 2 passed' "$project/log" || ! grep -qF 'error[mismatch]' "$project/log" ||
        ! grep -q 'histogram.py:18' "$project/log"; then
        die "the failed comparison did not lead to the kernel's line: $(cat "$project/log")"
    fi
}

test_pip() {
    step "Testing pip"
    /usr/bin/python3 -m venv --system-site-packages "$scratch/venv"
    CLCHECK_PROGRAM=$PWD/build/bin/clcheck "$scratch/venv/bin/pip" install --quiet --no-index .
    test_python_example from-pip "$scratch/venv/bin/python"
}

test_debian_package() {
    step "Testing the Debian package"
    local root="$scratch/unpacked here"
    cpack --config build/CPackConfig.cmake -B "$scratch/package"
    dpkg-deb --extract "$scratch"/package/clcheck_*.deb "$root"
    ! grep -rlF "$PWD/" "$root" || die "these files of the package hold a path into the checkout"
    "$root/usr/bin/clcheck" exec -- build/tests/layer/layer_host task >/dev/null
    # This finding needs the allocator hook, and its line the reader of debug information.
    "$root/usr/bin/clcheck" exec -- build/tests/host/host_stage bindings 2>"$scratch/host.log" || true
    grep -A1 'error.host-memory' "$scratch/host.log" | grep -q bindings.cpp || die "the package missed a host fault"
    cc -g "$root/usr/share/doc/clcheck/hosts/two_queues.c" -lOpenCL -o "$scratch/two_queues"
    test_example installed "-DCMAKE_PREFIX_PATH=$root/usr"
    test_python_example from-package env "PYTHONPATH=$root/usr/lib/python3/dist-packages" /usr/bin/python3
}

test_fetch_content() {
    local repository="$scratch/clcheck.git" newest_first
    mapfile -t newest_first < <(printf '%s\n' "${clang_versions[@]}" | sort -rn)
    for clang in "${newest_first[@]}"; do
        if is_installed "libclang-cpp$clang-dev" || is_available "libclang-cpp$clang-dev"; then
            break
        fi
    done
    install_packages build clang
    step "Testing FetchContent, with Clang $clang"
    # A repository of the files as they are now, committed or not.
    git init --quiet --initial-branch=main "$repository"
    project_files ! -name "*.pyc" | xargs -0 cp --parents --target-directory="$repository"
    git -C "$repository" add --all
    git -C "$repository" -c user.name=test -c user.email=test@localhost commit --quiet --message=Snapshot
    # Clang also compiles it, in half of GCC's time.
    test_example fetched "-DCLCHECK_GIT_URL=file://$repository" "-DCLCHECK_CLANG_VERSION=$clang" \
        "-DCMAKE_CXX_COMPILER=clang++-$clang"
}

prepare build package test
test_debian_package
test_pip
test_fetch_content
