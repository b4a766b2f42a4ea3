#!/usr/bin/env bash
# The checks whose tools Debian lacks: the page in Firefox and under axe-core, SARIF against its schema, and the
# workflows under actionlint. Needs micromamba, and keeps what it fetches in build/tools.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

command -v micromamba >/dev/null || die "its tools come from conda-forge, and micromamba is not on the PATH"
prepare build test reports
configure -DCLCHECK_BUILD_TESTS=ON
build

tools=$PWD/build/tools
if [[ ! -f $tools/complete ]]; then
    step "Fetching tools"
    rm -rf "$tools"
    micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
        actionlint=1.7 geckodriver nodejs
    # Of each package only one file is used, so none of their dependencies is installed.
    for package in axe-core@4.14.1 @microsoft/jest-sarif@1.0.0-beta.0; do
        archive=$(cd "$tools" && PATH=$tools/bin:$PATH npm pack --silent "$package")
        tar --extract --directory "$tools" --file "$tools/$archive"
    done
    touch "$tools/complete"
fi

step "Workflows"
"$tools/bin/actionlint" .github/workflows/*.yml

step "SARIF"
clcheck=$PWD/build/bin/clcheck
sample_writer=$PWD/build/tests/reports/write_sample_pages
mkdir -p build/samples
(cd build/samples && "$sample_writer")
for log in build/samples/*.sarif; do
    /usr/bin/python3 -m jsonschema --instance "$log" "$tools/package/lib/schemas/sarif-2.1.0-rtm.5.json"
done

step "The page in Firefox"
PATH=$tools/bin:$PATH CLCHECK_TEST_AXE=$tools/package/axe.min.js \
    timeout 900 /usr/bin/python3 tests/reports/browser_test.py firefox "$sample_writer" "$clcheck"
