#!/usr/bin/env bash
# Runs other people's OpenCL programs with and without `clcheck exec`, and fails on a changed result, an error finding
# or an unchecked kernel that tests/real_programs/known.toml does not explain. Too long for CI, and piglit is 2 GB.
#
# Usage: ci/real-programs.sh [programs] [applications] [piglit-api] [piglit-kernels]     (default: all four)
#   ONLY=PATTERN  runs only the names that match
#   RESULTS=DIR   keeps the logs there (default: build/real-programs). What has passed is not run again.
#   CLCHECK=FILE  tests that program, and builds and installs nothing
# It uses the first OpenCL platform; OCL_ICD_VENDORS chooses the driver. Intel's builds the applications fastest.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

inputs=$PWD/tests/real_programs
results=$(realpath -m "${RESULTS:-build/real-programs}")
time_limit=1800
failed=()

# Keeps the program's output and status apart from clcheck's: logged LOG COMMAND...
# shellcheck disable=SC2016
logged=(sh -c 'log=$1; shift; "$@" >"$log" 2>&1 </dev/null; printf "\nexit status %s\n" $? >>"$log"' sh)

# why_failed PATTERN EXPECTED-KIND prints nothing if the run in the current folder is good.
why_failed() {
    local pattern="$1|^exit status.*" kinds
    # A fault that is made harmless may change the result.
    if [[ -z $2 ]] && ! cmp -s <(grep -aoE "$pattern" plain.log) <(grep -aoE "$pattern" checked.log); then
        echo "the result differs"
    elif grep -q 'the layer never loaded' clcheck.log || [[ ! -f results.json ]]; then
        echo "clcheck did not run"
    elif [[ -z ${may_launch_nothing:-} ]] && grep -q 'launched no kernel' clcheck.log; then
        echo "no kernel was launched"
    else
        kinds=$(jq -r '[.runs[].findings[] | select(.severity == "error" or .kind == "unchecked").kind] | unique | join(" ")' results.json)
        [[ $kinds == "$2" ]] || echo "found: ${kinds:-nothing}"
    fi
}

# compare NAME PATTERN COMMAND... expects the same status, and the same text wherever the pattern matches.
compare() {
    local name=$1 pattern=$2 folder=$results/$1 reason
    shift 2
    # shellcheck disable=SC2053
    [[ $name == ${ONLY:-*} && ! -f $folder/passed ]] || return 0
    mkdir -p "$folder"
    pushd "$folder" >/dev/null
    rm -rf results.json captures
    if [[ ! -f plain.log ]]; then
        "${logged[@]}" plain.partial timeout "$time_limit" "$@"
        mv plain.partial plain.log
    fi
    # A crash is no refusal: it can come from the fault that is expected.
    if [[ -n ${needs_some_drivers:-} && $(tail -n 1 plain.log) == "exit status 1" ]]; then
        echo "skip  $name: it does not run on this driver"
        popd >/dev/null
        return
    fi
    "$clcheck" exec --suppressions "$inputs/known.toml" --json results.json --capture captures -- \
        "${logged[@]}" checked.log timeout "$time_limit" "$@" 2>clcheck.log || true
    # What follows from a buffer that nothing wrote changes from run to run. In a capture, that buffer holds zeros.
    if [[ -n ${judged_by_replay:-} ]]; then
        "$clcheck" run captures --json results.json >replay.log || true
    fi
    reason=$(why_failed "$pattern" "${expected_kind:-}")
    if [[ -z $reason ]]; then
        touch passed
        echo "ok    $name ($(tail -n 1 clcheck.log))"
    else
        failed+=("$name")
        echo "FAIL  $name: $reason; see $folder"
    fi
    popd >/dev/null
}

compile() {
    [[ $results/$1 -nt $inputs/$1.cpp ]] || g++ -std=c++17 -w -DCL_TARGET_OPENCL_VERSION=120 -o "$results/$1" "$inputs/$1.cpp" -lOpenCL
}

run_programs() {
    local filter
    compare clblast-xaxpy '[0-9]+ test.s. [a-z]+' clblast_test_xaxpy -q
    compare clblast-xdot '[0-9]+ test.s. [a-z]+' clblast_test_xdot -q
    compare clfft 'PASS|FAIL' clFFT-client -c -x 1024 -p 1
    compare pyopencl-algorithms '^[a-z].*' /usr/bin/python3 "$inputs/pyopencl_algorithms.py"
    compare pyopencl-wrapper '^(PASSED|FAILED|ERROR) [^[]*' /usr/bin/python3 -m pytest -q -rA -p no:cacheprovider \
        /usr/share/doc/python-pyopencl-doc/examples/test_wrapper.py
    compare opencv '^[a-z]+ [0-9a-f]{64}' env OPENCV_OPENCL_DEVICE=:CPU: /usr/bin/python3 "$inputs/opencv_filters.py"
    compile boost_sort
    compare boost '.+' "$results/boost_sort"
    compile viennacl_product
    compare viennacl '.+' "$results/viennacl_product"
    for filter in avgblur sobel; do
        compare "ffmpeg-$filter" '[0-9a-f]{32}' ffmpeg -nostats -init_hw_device opencl=cl -filter_hw_device cl -f lavfi \
            -i testsrc=size=320x240:rate=5:duration=1 -vf "format=rgba,hwupload,${filter}_opencl,hwdownload,format=rgba" -f framemd5 -
    done
    compare clpeak 'Kernel launch latency' clpeak --kernel-latency
}

# Where a kind is expected, the program has real faults of that kind, which known.toml describes.
run_applications() {
    local python=(env OPENCV_OPENCL_DEVICE=:CPU: /usr/bin/python3) digest='^[a-z0-9_]+ [0-9a-f]{64}'
    local ffmpeg=(ffmpeg -nostats -init_hw_device opencl=cl -filter_hw_device cl -f lavfi -i testsrc=size=170x106:rate=4:duration=1)
    local hdr=format=p010,setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc
    compare opencv-clahe "$digest" "${python[@]}" "$inputs/opencv_filters.py" clahe
    expected_kind=race compare opencv-denoise "$digest" "${python[@]}" "$inputs/opencv_filters.py" denoise
    compare openmm '^energy.*' "${python[@]}" "$inputs/openmm_water.py"
    compare silx-decoder "$digest" "${python[@]}" "$inputs/silx_images.py" decode
    expected_kind=race compare silx-median "$digest" "${python[@]}" "$inputs/silx_images.py" median
    expected_kind=uninitialized compare pyfai "$digest" "${python[@]}" "$inputs/pyfai_rings.py"
    compare darktable '^[0-9a-f]{64}' "$inputs/darktable_export.sh"
    # PoCL 3.1 lacks the image format of the first, and Intel's compiler refuses the second.
    expected_kind='race uninitialized' needs_some_drivers=1 judged_by_replay=1 \
        compare ffmpeg-tonemap '[0-9a-f]{32}' "${ffmpeg[@]}" \
        -vf "$hdr,hwupload,tonemap_opencl=tonemap=hable:transfer=bt709:format=nv12,hwdownload,format=nv12" -f framemd5 -
    expected_kind='barrier-divergence out-of-bounds race' needs_some_drivers=1 compare ffmpeg-deshake '[0-9a-f]{32}' "${ffmpeg[@]}" \
        -vf format=yuv420p,hwupload,deshake_opencl,hwdownload,format=yuv420p -f framemd5 -
    expected_kind=out-of-bounds compare ffmpeg-pad '[0-9a-f]{32}' "${ffmpeg[@]}" \
        -vf format=yuv420p,hwupload,pad_opencl=200:130:16:16,hwdownload,format=yuv420p -f framemd5 -
}

run_piglit_api() {
    local program
    for program in "$piglit"/bin/cl-{api,custom,program}-*; do
        local expected_kind=
        [[ $program != *-bitcoin-phatk ]] || expected_kind=api-misuse
        [[ $program == *-tester ]] || may_launch_nothing=1 compare "${program##*/}" '^PIGLIT.*' "$program"
    done
}

run_piglit_kernels() {
    local file
    while read -r file; do
        expected_kind=out-of-bounds compare "${file##*/}" '^PIGLIT.*' "$piglit/bin/cl-program-tester" "$piglit/$file"
    done <"$inputs/piglit-out-of-bounds.txt"
    while read -r file; do
        compare "${file##*/}" '^PIGLIT.*' "$piglit/bin/cl-program-tester" "$piglit/$file"
    done <"$inputs/piglit-clean.txt"
}

groups=("$@")
((${#groups[@]} > 0)) || groups=(programs applications piglit-api piglit-kernels)
clcheck=$(realpath -m "${CLCHECK:-build/bin/clcheck}")
if [[ -z ${CLCHECK:-} ]]; then
    prepare build test "${groups[@]%%-*}"
    configure -DCLCHECK_BUILD_TESTS=ON
    build
fi
piglit=/usr/lib/$(g++ -print-multiarch)/piglit
mkdir -p "$results"
for group in "${groups[@]}"; do
    step "$group"
    case $group in
        programs) run_programs ;;
        applications) run_applications ;;
        piglit-api) run_piglit_api ;;
        piglit-kernels) run_piglit_kernels ;;
        *) die "there is no group '$group'; the groups are programs, applications, piglit-api and piglit-kernels" ;;
    esac
done
if ((${#failed[@]} > 0)); then
    echo "failed: ${failed[*]}" >&2
    exit 1
fi
