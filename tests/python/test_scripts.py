def test_a_script_gets_findings_as_they_come(project):
    result = project.python("""
import io, sys, time, clcheck
clcheck.enable()
import kernels
sys.stderr = shown = io.StringIO()
kernels.shift(8, 1)
while "error[out-of-bounds]" not in shown.getvalue():
    time.sleep(0.01)
shifted = kernels.shift(8, 1)
clcheck.expect(shifted, shifted)
(finding,) = clcheck.findings()
print(finding.kind, finding.kernel, finding.line, finding.count, shown.getvalue().count("error["))
print("<" in finding._repr_html_().split("<b>")[1].split("</b>")[0], "--&gt;" in clcheck.findings()._repr_html_())
sys.stderr = sys.__stderr__
""")
    assert f"out-of-bounds shift {project.line_of('i + by')} 2 1\nFalse True\n" in result.stdout
    assert "1 kernel and 2 launches checked" in result.stdout and "1 expectation met" in result.stdout


def test_misuse_gets_a_message(project):
    result = project.python("""
import clcheck, kernels
for misuse in (clcheck.enable, clcheck.findings, lambda: clcheck.expect([1, 2], [1, 2, 3]),
               lambda: clcheck.expect([1], "one"), lambda: clcheck.expect([1, 2], [1, 2], atol=[0, 1])):
    try:
        misuse()
    except (clcheck.Error, TypeError, ValueError) as error:
        print(error)
print(clcheck.expect([1.0], [1.000001]), clcheck.expect([10**9], [10**9 + 1]),
      clcheck.expect([2**62 + 1], kernels.np.array([2**62], "u8")))
""")
    for message in ("it is too late", "call clcheck.enable()", "the shape (2,), but `expected` has (3,)",
                    "`expected` must be a NumPy", "but clcheck is not running", "must each be one number",
                    "True False False"):
        assert message in result.stdout
