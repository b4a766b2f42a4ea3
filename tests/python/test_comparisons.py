import re


def test_failed_comparisons_are_explained(project):
    result = project.pytest("--clcheck", "--clcheck-json=results.json", "test_comparisons.py")

    names = re.findall(r"def (test_explained\w+)", (project.folder / "test_comparisons.py").read_text())
    assert f"{len(names) + 7} failed, 3 passed, 2 xfailed" in result.stdout
    # The one that fails by a recycled reference makes no OpenCL call.
    assert result.stdout.count("could not be tied to a buffer's data") == 5
    *runs, one_side, other_side = [run for run in project.runs() if run["findings"]]
    assert one_side["test"] == other_side["test"] == "test_comparisons.py::test_two_buffers"
    assert result.stdout.count("both sides hold data from a buffer") == 1
    assert sorted(run["test"].split("::")[-1] for run in runs) == sorted(names)
    store = project.line_of("spoilt ?")
    for run in runs:
        assert [finding["kind"] for finding in run["findings"]] == ["mismatch"], run["test"]
        assert [output["mismatches"] for output in run["outputs"]] == [1], run["test"]
    assert result.stdout.count(f"kernels.py:{store}") >= len(names)
    assert result.stdout.count("clcheck fix -- ") == len(names) + 1 and "--all-sites" not in result.stdout


def test_the_command_for_an_unexplained_failure_works(project):
    (project.folder / "conftest.py").write_text("def pytest_addoption(parser):\n    parser.addoption('--count')\n")
    (project.folder / "test_sum.py").write_text("""
import kernels
def test_sum(pytestconfig):
    count = int(pytestconfig.option.count)
    kernels.cl_array.empty(kernels.queue, 4, "f4").get()
    assert kernels.shift(count, 0).sum() == 0
""")
    result = project.pytest("--clcheck", "--count", "8", "test_sum.py")
    assert "test_sum.py:5" in result.stdout and "python/clcheck" not in result.stdout

    asked = project.run("sh", "-c", re.search(r"for suspects, run: (.*)", result.stdout)[1])
    assert "assert 28.0 == 0" in asked.stdout and "read back at kernels.py" in asked.stdout
