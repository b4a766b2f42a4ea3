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
    assert [run["test"].split("::")[-1] for run in runs] == names
    store = project.line_of("spoilt ?")
    for run in runs:
        assert [finding["kind"] for finding in run["findings"]] == ["mismatch"], run["test"]
        assert [output["mismatches"] for output in run["outputs"]] == [1], run["test"]
    assert result.stdout.count(f"kernels.py:{store}") >= len(names)
