import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
BUILD = Path(os.environ.get("CLCHECK_TEST_BUILD", HERE.parent.parent / "build"))
collect_ignore = ["project"]


class Project:
    """A copy of the folder `project`, in which programs run as a user's would."""

    build = BUILD

    def __init__(self, folder):
        self.folder = shutil.copytree(HERE / "project", folder / "a project's folder")

    def run(self, *command, **variables):
        environment = {**os.environ, "PYTHONPATH": str(BUILD / "python"), **variables}
        return subprocess.run(command, cwd=self.folder, env=environment, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=600)

    def python(self, code, **variables):
        (self.folder / "script.py").write_text(code)
        return self.run(sys.executable, "script.py", **variables)

    def pytest(self, *arguments, before=(), **variables):
        return self.run(*before, sys.executable, "-m", "pytest", "-p", "clcheck.pytest_plugin", "-rA", "--tb=short",
                        *arguments, **variables)

    def runs(self, file="results.json"):
        return json.loads((self.folder / file).read_text())["runs"]

    def line_of(self, text, file="kernels.py"):
        lines = (self.folder / file).read_text().splitlines()
        return next(number for number, line in enumerate(lines, 1) if text in line)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
