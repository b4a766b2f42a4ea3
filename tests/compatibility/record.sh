#!/usr/bin/env bash
# record.sh CLCHECK FOLDER makes FOLDER, with the files that this release of clcheck writes for inputs/.
set -euo pipefail

clcheck=$(realpath "$1")
mkdir "$2"
record=$(realpath "$2")
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "$0")"/inputs/* "$scratch"
cd "$scratch"
cc blur_host.c -lOpenCL -o blur_host

fails() {
    local status=0
    "$@" || status=$?
    ((status == 1))
}

"$clcheck" init scale.cl
# The case cannot name its expected outputs before they are there.
sed 's/, expected = "[^"]*"//' saved.toml >first && mv first saved.toml
"$clcheck" run saved.toml --save-outputs .
fails "$clcheck" run blur.toml --json run.json
fails "$clcheck" exec --json exec.json --capture captured --write-suppressions known.toml -- ./blur_host
for command in devices exec explain explore init report run; do
    "$clcheck" "$command" --help | grep --only-matching -E -- '(^ +|, ?)--?[a-z][a-z-]*' | tr -d ', ' | sed "s/^/$command /"
done >options.txt
sed -i "s|$PWD|/project|" run.json exec.json

cp -r scale.toml scale_reference.cpp saved.*.npy run.json exec.json captured known.toml options.txt "$record"
