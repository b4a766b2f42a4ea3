# Runs the cases in shards on PoCL and merges the results. For a suite of your own, copy `shard` and `report`.
name: Suite

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  DEBIAN_FRONTEND: noninteractive

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ci/package.sh
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: build/clcheck_*.deb

  shard:
    needs: package
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates pocl-opencl-icd
      # With git the checkout is a repository, whose root the paths in SARIF are relative to.
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: apt-get install --yes --no-install-recommends ./clcheck_*.deb
      - run: >
          clcheck run cases --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          --json results-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.shard }}
          path: results-*.json

  report:
    needs: shard
    if: ${{ !cancelled() && needs.shard.result != 'skipped' }}
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: apt-get install --yes --no-install-recommends ./clcheck_*.deb
      - run: clcheck report results-*.json --html report.html --junit report.xml --sarif report.sarif
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.*
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with:
          sarif_file: report.sarif
