#!/usr/bin/env bash
# Exports a small picture with darktable's OpenCL pipeline, in the current folder, and prints its digest.
set -euo pipefail

export_picture() {
    # darktable's own cache of binaries would hide their sources.
    rm -rf darktable/cached_* exported.ppm
    darktable-cli picture.png "$(dirname "$0")/darktable_modules.xmp" exported.ppm --width 64 --core -d opencl \
        --configdir darktable --cachedir darktable --conf opencl=true --conf opencl_device_priority='+*/+*/+*/+*/+*'
}

ffmpeg -loglevel error -y -f lavfi -i testsrc=size=96x64 -frames:v 1 picture.png
if [[ ! -f darktable/darktablerc ]]; then
    # The first start lists a CPU device with its eighth setting, "disabled", at 1. The ninth saves a benchmark.
    export_picture
    sed -Ei 's/^(cldevice_[^=]*=([^ ]+ ){7})1 [^ ]+/\10 1.0/' darktable/darktablerc
fi
export_picture
sha256sum exported.ppm
