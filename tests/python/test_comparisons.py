import re


def test_failed_comparisons_are_explained(project):
    result = project.pytest("--clcheck", "--clcheck-json=results.json", "test_comparisons.py")

    names = re.findall(r"def (test_explained\w+)", (project.folder / "test_comparisons.py").read_text())
    assert f"{len(names) + 2} failed, 1 passed" in result.stdout
    runs = [run for run in project.runs() if run["findings"]]
    assert [run["test"].split("::")[-1] for run in runs] == names
    store = project.line_of("spoilt ?")
    for run in runs:
        assert [finding["kind"] for finding in run["findings"]] == ["mismatch"], run["test"]
        assert [output["mismatches"] for output in run["outputs"]] == [1], run["test"]
    assert result.stdout.count(f"kernels.py:{store}") >= len(names)
