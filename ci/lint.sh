#!/usr/bin/env bash
# Installs what is missing and runs every formatter, linter and type checker. It goes on after one fails.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

lint_format() {
    project_files -name '*.[ch]pp' | xargs -0 clang-format --dry-run --Werror
}

lint_shell() {
    project_files -name '*.sh' | xargs -0 shellcheck --external-sources .ci/run
}

lint_cpp() {
    # Generated sources hold nothing but data.
    "run-clang-tidy-$clang" -quiet -j "$(nproc)" -p build -extra-arg=-Wno-unknown-warning-option '^(?!.*/embedded_)'
}

# References and examples are compiled apart from the build.
lint_standalone_cpp() {
    find reference examples -name '*.cpp' -print0 |
        xargs -0 -P "$(nproc)" -I{} "clang-tidy-$clang" --quiet {} -- -std=c++20 -Iharness/include
}

lint_python() {
    project_files -name '*.py' | xargs -0 flake8 --max-line-length 120 &&
        mypy --strict --cache-dir build/mypy benchmarks &&
        mypy --strict --ignore-missing-imports --follow-imports skip --cache-dir build/mypy harness/cases/references/python &&
        mypy --strict --ignore-missing-imports --cache-dir build/mypy python examples/histogram/histogram.py
}

lint_web() {
    ci/lint-web.sh
}

prepare build test lint
configure -DCLCHECK_BUILD_TESTS=ON
failed=()
for linter in lint_format lint_shell lint_python lint_web lint_cpp lint_standalone_cpp; do
    step "$linter"
    "$linter" || failed+=("$linter")
done
if ((${#failed[@]} > 0)); then
    echo "failed: ${failed[*]}" >&2
    exit 1
fi
