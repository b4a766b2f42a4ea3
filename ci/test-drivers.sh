#!/usr/bin/env bash
# Runs the checks' tests, the known cases and the layer's tests on three more drivers, which it puts under build/drivers.
# It needs the build that ci/test.sh leaves.
#
#   ci/test-drivers.sh [--all] [rusticl] [pocl7] [intel]
#
# Each driver runs the tests of features that PoCL 3.1 lacks or treats otherwise, and its own share of the rest.
# Which share that is depends on the commit, and --all runs everything.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

share=8
all_tests='^(checks|known_cases|layer)\.'
feature_kernels=$(grep -l '^// needs:' tests/checks/kernels/*.cl | xargs basename -s .cl | paste -sd'|')
feature_tests="SharedMemory|ProgramVariables|VariablesOfACase|DevicesCommand|ShortGroups|LargeFill|IdleWorkItems|EvaluateTheirArguments|CallbackMayTake|correct[.]calls|spare_lanes|finite_math|^checks\..*/($feature_kernels)\$"
known_drivers=(rusticl pocl7 intel)
root=$PWD/build/drivers

# Tests whose program, or its checked form, a driver gets wrong; docs/limits.md has the faults.
declare -A beyond_driver=(
    [intel]='zero_length_array'
    [pocl7]='FindEachFaultAlone/(race_events|uninitialized_copies)$'
    [rusticl]='zero_length_array|SeparateCompileAndLink|EachUnitHasItsOwnOptions|RunsPastAHeldLaunch|PackingHolds|LoopHints'
)
beyond_driver[rusticl]+='|LinkedUnitsWithAnEmbeddedHeader|out_of_bounds_images|language_types|DefinitionsKeepTheirQuotes'
beyond_driver[rusticl]+='|race_large_struct|arithmetic_forms|runaway_loops|ReferenceCountsAreUnchanged'
# These have checked kernels that llvmpipe takes more than five minutes to compile.
beyond_driver[rusticl]+='|ALongKernelsFault|ALongRunOfStatements'
# Only these get a second try. PoCL 7 crashes by itself in a few runs of a hundred that release a sub-buffer early.
# rusticl lacks 64-bit atomics, so a race can be missed while a thread that holds its cell sleeps.
declare -A flaky=(
    [pocl7]='SubBuffers|NamedLaunchesOfACorrectProgram|CapturedRange|IsTrackedToTheElement'
    [rusticl]='(FindEachFaultAlone|FindsWhatTheCommentsSay)/race_|Capture.OverlappingSubBuffers'
)
# It comes from the hash, since a shallow clone cannot count commits.
turn=$((16#$(git rev-parse --short=4 HEAD 2>/dev/null || echo 0)))

# from_conda FOLDER PACKAGE
from_conda() {
    if [[ $(cat "$1/package" 2>/dev/null) != "$2" ]]; then
        step "Installing $2"
        rm -rf "$1"
        micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2"
        echo "$2" >"$1/package"
    fi
}

# Installing the package would add platforms to every program on the machine, so it is only unpacked.
unpack_mesa() {
    if [[ ! -f $1/vendors/rusticl.icd ]]; then
        step "Unpacking mesa-opencl-icd"
        is_available mesa-opencl-icd || die "this system does not offer mesa-opencl-icd"
        rm -rf "$1"
        mkdir -p "$1/vendors"
        (cd "$1" && apt-get -q download mesa-opencl-icd)
        apt_get satisfy --yes --no-install-recommends "$(dpkg-deb --field "$1"/mesa-opencl-icd_*.deb Depends)"
        dpkg-deb --extract "$1"/mesa-opencl-icd_*.deb "$1"
        echo "$1"/usr/lib/*/libRusticlOpenCL.so.1 >"$1/vendors/rusticl.icd"
    fi
}

# use_driver NAME gets the driver, and makes it the only one of this shell.
use_driver() {
    local folder=$root/$1
    case $1 in
    rusticl)
        unpack_mesa "$folder"
        export OCL_ICD_VENDORS=$folder/vendors RUSTICL_ENABLE=llvmpipe
        ;;
    pocl7)
        from_conda "$folder" pocl-cpu=7.1
        # It links kernels with a program of its own.
        export OCL_ICD_VENDORS=$folder/etc/OpenCL/vendors PATH=$PATH:$folder/bin
        ;;
    intel)
        from_conda "$folder" intel-opencl-rt=2026
        export OCL_ICD_VENDORS=$folder/etc/OpenCL/vendors LD_PRELOAD=$folder/lib/libstdc++.so.6
        ;;
    esac
    unset CLCHECK_TEST_DEVICE OCL_ICD_FILENAMES
}

# chosen_tests NAME POSITION prints their numbers and names.
chosen_tests() {
    local number name
    while read -r number name; do
        if [[ $name =~ ${beyond_driver[$1]:-^$} ]]; then
            continue
        elif [[ $name =~ $feature_tests ]]; then
            echo "$number $name"
        elif [[ $name =~ $all_tests ]] && (($(cksum <<<"$name" | cut -d' ' -f1) % share == ($2 + turn) % share)); then
            echo "$number $name"
        fi
    done < <(ctest --test-dir build -N | sed -n 's/^ *Test *#\([0-9]*\): /\1 /p')
}

# run_tests [OPTION...] runs the tests that it reads. A filter among the options would make ctest number them anew.
run_tests() {
    ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 300 "$@" \
        -I "0,0,0,$(cut -d' ' -f1 | paste -sd,)"
}

# test_driver NAME POSITION
test_driver() {
    local tests retried=${flaky[$1]:-^$}
    use_driver "$1"
    step "Testing on $1"
    build/bin/clcheck devices
    tests=$(chosen_tests "$1" "$2")
    grep -Ev "$retried" <<<"$tests" | run_tests
    if grep -Eq "$retried" <<<"$tests"; then
        grep -E "$retried" <<<"$tests" | run_tests --repeat until-pass:2
    fi
}

drivers=()
for word in "$@"; do
    if [[ $word == --all ]]; then
        share=1
    elif [[ " ${known_drivers[*]} " == *" $word "* ]]; then
        drivers+=("$word")
    else
        die "'$word' is neither --all nor one of the drivers: ${known_drivers[*]}"
    fi
done
((${#drivers[@]} > 0)) || drivers=("${known_drivers[@]}")

if [[ " ${drivers[*]} " =~ \ (pocl7|intel)\  ]] && ! command -v micromamba >/dev/null; then
    die "PoCL 7 and Intel's runtime come from conda-forge, and micromamba is not on the PATH;" \
        "install it, or test only Debian's driver with: ci/test-drivers.sh rusticl"
fi
[[ -x build/bin/checks_tests ]] || die "the tests are not built; run ci/test.sh first"

failed=()
for position in "${!known_drivers[@]}"; do
    driver=${known_drivers[position]}
    if [[ " ${drivers[*]} " == *" $driver "* ]]; then
        # A subshell that `||` tests would not stop at a failed step.
        set +e
        (set -e; test_driver "$driver" "$position")
        status=$?
        set -e
        ((status == 0)) || failed+=("$driver")
    fi
done
((${#failed[@]} == 0)) || die "the tests fail on: ${failed[*]}"
step "All drivers pass"
