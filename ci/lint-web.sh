#!/usr/bin/env bash
# Lints and type-checks the report page's scripts.
set -euo pipefail
cd "$(dirname "$0")/../reports/page"

# Debian's eslint finds its modules by itself only under Debian's Node.js.
export NODE_PATH=/usr/share/nodejs
eslint --format unix --max-warnings 0 .
tsc --project .
