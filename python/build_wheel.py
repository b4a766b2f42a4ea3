"""The backend by which pip makes a wheel of the Python package and the compiled part of clcheck.

The compiled part is copied from an installation or a build of this version, or else built. The wheel's data goes to the
environment's prefix, where it has the layout of any other installation.
"""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = ROOT / "python"
VERSION = re.findall(r"project\(clcheck VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
INFO = f"clcheck-{VERSION}.dist-info"
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    (Path(metadata_directory) / INFO).mkdir()
    for name, contents in _metadata().items():
        (Path(metadata_directory) / name).write_bytes(contents)
    return INFO


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    package = [*PYTHON.glob("clcheck/*.py"), PYTHON / "clcheck" / "py.typed"]
    files = {file.relative_to(PYTHON).as_posix(): file.read_bytes() for file in package}
    with tempfile.TemporaryDirectory() as scratch:
        prefix = _find_prefix() or _build(Path(scratch))
        parts = [prefix / "bin" / "clcheck", *prefix.glob("lib/clcheck/*"), *prefix.glob("include/clcheck/*")]
        data = {f"clcheck-{VERSION}.data/data/{part.relative_to(prefix)}": part for part in parts if part.is_file()}
        programs = {name for name, part in data.items() if os.access(part, os.X_OK)}
        files.update({name: part.read_bytes() for name, part in data.items()})
    files.update(_metadata())
    files[f"{INFO}/RECORD"] = _record_of(files)

    wheel = f"clcheck-{VERSION}-{TAG}.whl"
    with zipfile.ZipFile(Path(wheel_directory) / wheel, "w") as archive:
        for name, contents in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in programs else 0o100644) << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED, compresslevel=1)
    return wheel


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    sys.exit("clcheck has no source distribution; install it from a checkout or a git URL")


def _metadata() -> dict[str, bytes]:
    return {
        f"{INFO}/METADATA": (PYTHON / "METADATA.in").read_bytes().replace(b"@PROJECT_VERSION@", VERSION.encode()),
        f"{INFO}/entry_points.txt": (PYTHON / "entry_points.txt").read_bytes(),
        f"{INFO}/WHEEL": f"Wheel-Version: 1.0\nGenerator: clcheck\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode(),
    }


def _record_of(files: dict[str, bytes]) -> bytes:
    text = io.StringIO()
    for name, contents in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
        csv.writer(text).writerow([name, f"sha256={digest}", len(contents)])
    return f"{text.getvalue()}{INFO}/RECORD,,\r\n".encode()


def _is_usable(program: Path) -> bool:
    if not (program.parent.parent / "lib" / "clcheck" / "libclcheck-client.so").is_file() or not program.is_file():
        return False
    return subprocess.run([program, "--version"], capture_output=True, text=True).stdout.split()[-1:] == [VERSION]


def _find_prefix() -> Path | None:
    chosen = os.environ.get("CLCHECK_PROGRAM", "")
    if chosen:
        found: str | None = shutil.which(chosen)
        program = Path(found or chosen).resolve()
        if not _is_usable(program):
            sys.exit(f"CLCHECK_PROGRAM is {chosen}, which is not the program of a complete clcheck {VERSION}")
        return program.parent.parent
    programs = [Path(folder, "clcheck").resolve() for folder in (f"{ROOT}/build/bin", *os.get_exec_path())]
    # What an earlier run of pip has put into this environment is what is being replaced.
    earlier = Path(sys.prefix).resolve() if sys.prefix != sys.base_prefix else None
    return next((one.parent.parent for one in programs if one.parent.parent != earlier and _is_usable(one)), None)


def _build(scratch: Path) -> Path:
    build, prefix = scratch / "build", scratch / "prefix"
    steps: list[list[str | Path]] = [
        ["-S", ROOT, "-B", build, "-DCLCHECK_BUILD_TESTS=OFF", "-DCLCHECK_WERROR=OFF"],
        ["--build", build, "--parallel", os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))],
        ["--install", build, "--prefix", prefix, "--strip"],
    ]
    if shutil.which("cmake") and all(subprocess.run(["cmake", *step]).returncode == 0 for step in steps):
        return prefix
    lines = (ROOT / "ci" / "packages").read_text().splitlines()
    packages = " ".join(line.split()[1] for line in lines if line.startswith("build ")).format(clang=15)
    sys.exit(
        f"\nclcheck {VERSION} is not installed, and could not be built. Install its Debian package, or set "
        "CLCHECK_PROGRAM to the path of its program, or install what the build needs (Clang 15 to 19 will do):\n\n"
        f"    sudo apt install {packages}\n"
    )
