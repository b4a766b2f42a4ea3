import re
from pathlib import Path

import pytest

FAULTY = {
    "FAILED test_faults.py::TestShift::test_too_far[first]",
    "FAILED test_faults.py::TestShift::test_too_far[same again]",
    "FAILED test_faults.py::TestShift::test_too_far[larger]",
    "FAILED test_faults.py::test_skipped_too_late",
    "ERROR test_faults.py::test_setup",
    "ERROR test_faults.py::test_teardown",
}


def failures_in(result):
    return set(re.findall(r"^((?:FAILED|ERROR) \S+::.+?)(?: - .*)?$", result.stdout, re.MULTILINE))


@pytest.mark.parametrize("way", ["alone", "xdist", "exec"])
def test_each_test_with_an_error_fails(project, way):
    if way == "exec":
        result = project.pytest("--clcheck", "test_faults.py",
                                before=[project.build / "bin/clcheck", "exec", "--json", "results.json", "--"])
    else:
        result = project.pytest("--clcheck", "--clcheck-json=results.json", f"-n{2 * (way == 'xdist')}",
                                "test_faults.py")

    assert (result.returncode, failures_in(result)) == (1, FAULTY), result.stdout
    assert "1 xfailed" in result.stdout
    assert ", and in 1 other test:\n== (host)" in result.stdout
    findings = {run["test"]: run["findings"] for run in project.runs()}
    (larger,) = findings["test_faults.py::TestShift::test_too_far[larger]"]
    assert (larger["file"], larger["line"], larger["count"]) == ("kernels.py", project.line_of("i + by"), 1)
    assert "element 16" in larger["message"]


def test_written_suppressions_let_the_tests_pass(project):
    project.pytest("--clcheck", "--clcheck-write-suppressions=known.toml", "test_faults.py")
    assert (project.folder / "known.toml").read_text().count("[[suppress]]") == 2

    result = project.pytest("--clcheck", "--clcheck-suppressions=known.toml", "--clcheck-strict", "test_faults.py")
    assert result.returncode == 0, result.stdout
    assert "2 findings silenced" in result.stdout and "matched nothing" not in result.stdout


def test_a_finding_during_collection_fails_the_run(project):
    (project.folder / "conftest.py").write_text("import kernels\nkernels.shift(8, 1)\n")
    result = project.pytest("--clcheck", "test_faults.py", "-k", "test_right")
    assert result.returncode == 1
    assert "Outside any test:" in result.stdout and "1 clcheck error" in result.stdout


def test_a_crash_still_tells_what_was_found(project):
    (project.folder / "test_crash.py").write_text(
        "import os, kernels\ndef test_dies():\n    kernels.shift(8, 1)\n    os.kill(os.getpid(), 9)\n")
    result = project.pytest("--clcheck", "test_crash.py")
    assert "In test_crash.py::test_dies:" in result.stdout and "error[out-of-bounds]" in result.stdout


def test_nothing_passes_in_silence(project):
    (project.folder / "test_idle.py").write_text("def test_idle():\n    pass\n")
    idle = project.pytest("--clcheck", "test_idle.py")
    assert idle.returncode == 2 and "the layer never loaded" in idle.stdout

    (project.folder / "test_bypass.py").write_text(
        "import os\ndel os.environ['OPENCL_LAYERS']\nimport kernels\ndef test_it():\n    kernels.shift(8, 0)\n")
    bypassed = project.pytest("--clcheck", "test_bypass.py")
    assert bypassed.returncode == 2 and "a loader that ignores layers" in bypassed.stdout

    late = project.pytest("-p", "kernels", "--clcheck", "test_idle.py")
    assert late.returncode == 4 and "it is too late" in late.stdout

    missing = project.pytest("--clcheck", "test_idle.py", CLCHECK_PROGRAM="absent")
    assert missing.returncode == 4 and "CLCHECK_PROGRAM is absent" in missing.stdout

    unasked = project.pytest("test_idle.py", CLCHECK_PROGRAM="absent")
    assert unasked.returncode == 0 and "= clcheck =" not in unasked.stdout

    under_fix = project.pytest("--clcheck", "test_idle.py", CLCHECK_SESSION_EDITS=str(project.folder))
    assert under_fix.returncode == 0 and "= clcheck =" not in under_fix.stdout


def test_the_listener_fails_googletest_tests_at_their_lines(project):
    result = project.run(project.build / "tests/python/listened_tests", CLCHECK_OPTIONS="--json 'results.json'")
    assert result.returncode == 1
    kinds = {run["test"]: run["findings"][0]["kind"] for run in project.runs() if run["findings"]}
    assert kinds == {"Copy.TooFar": "out-of-bounds", "Copy.TooFarAgain": "out-of-bounds",
                     "Copy.IntoSmallVector": "host-memory", "Copy.Unexpected": "mismatch"}, result.stdout
    assert set(re.findall(r"\[  FAILED  \] (Copy\.\w+)", result.stdout)) == set(kinds)
    line = project.line_of("i + by", Path(__file__).with_name("listened_tests.cpp"))
    assert f"listened_tests.cpp:{line}: Failure" in result.stdout


@pytest.mark.parametrize("options, message", [("--absent", "has no option --absent"), ("stray --strict", "'stray'")])
def test_the_listener_refuses_bad_options_in_the_users_words(project, options, message):
    result = project.run(project.build / "tests/python/listened_tests", CLCHECK_OPTIONS=options)
    assert result.returncode == 1 and message in result.stdout and "CLCHECK_OPTIONS" in result.stdout
    assert "attach" not in result.stdout and "heap-hook" not in result.stdout


def test_an_infinity_fails_each_strict_test_that_does_not_expect_it(project):
    (project.folder / "test_infinity.py").write_text("""
import clcheck, numpy as np, pyopencl as cl, pyopencl.array as cla
from kernels import queue
source = "kernel void invert(global float* x) { x[get_global_id(0)] = 1 / x[get_global_id(0)]; }"
invert = cl.Program(queue.context, source).build().invert
def inverses():
    x = cla.to_device(queue, np.float32([1, 0]))
    invert(queue, (2,), None, x.data)
    return x.get()
def test_first(): inverses()
def test_again(): inverses()
def test_expected(): clcheck.expect(inverses(), [1, np.inf])
""")
    result = project.pytest("--clcheck", "--clcheck-strict", "test_infinity.py")
    assert failures_in(result) == {"FAILED test_infinity.py::test_first", "FAILED test_infinity.py::test_again"}
    assert "1 / 0 is inf, and that reaches `x`" in result.stdout
