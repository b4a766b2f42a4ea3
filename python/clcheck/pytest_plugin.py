"""With --clcheck, a finding fails the test that caused it. Without that option nothing happens."""

# mypy: allow-untyped-decorators
from __future__ import annotations

import argparse
import contextlib
import functools
import sys
from collections.abc import Generator
from typing import Any

import pytest
from _pytest._code.code import ReprFileLocation
from _pytest.skipping import evaluate_xfail_marks

from . import _layer, _session, _temporary_reads, _unittest_failures
from ._findings import Finding
from ._live import explain_failure, remark_on
from ._test_commands import TestCommands

# By the name that `clcheck exec` has for them, with their value's name.
_OPTIONS = {
    "checks": ("KIND,...", "look only for these kinds; -KIND removes one"),
    "strict": (None, "let warnings fail a test too"),
    "suppressions": ("FILE", "silence the findings that this file lists; may be repeated"),
    "write-suppressions": ("FILE", "add this run's findings to a suppression file"),
    "json": ("FILE", "save the results, for scripts and for 'clcheck report'"),
    "html": ("FILE", "write a report that opens offline in a browser"),
    "sarif": ("FILE", "write SARIF 2.1.0, for code scanning"),
    "all-sites": (None, "print every finding in full, and not only the causes"),
    "loader": ("FILE|own", "the libOpenCL.so.1 to use"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clcheck", "checking OpenCL kernels and calls")
    group.addoption("--clcheck", action="store_true", help="fail each test in which clcheck finds an error")
    for name, (value, text) in _OPTIONS.items():
        how = {"action": "append", "metavar": value} if value else {"action": "store_true"}
        group.addoption(f"--clcheck-{name}", help=text, **how)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A conftest.py may use OpenCL when it is imported.
    _start(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    # This is the first chance if a conftest.py has loaded the plugin.
    _start(config, config.option)


def _start(config: pytest.Config, given: argparse.Namespace) -> None:
    if not given.clcheck or given.help or given.version or config.pluginmanager.has_plugin("clcheck-tests"):
        return
    # `fix` turns the checks off for most of its runs, and needs the tests' own verdict.
    if _session.is_under_fix():
        return
    options = []
    for name in _OPTIONS:
        values = getattr(given, f"clcheck_{name}".replace("-", "_"))
        options += [f"--{name}"] if values is True else [f"--{name}={value}" for value in dict.fromkeys(values or ())]
    # After a crash, clcheck's process writes to the standard error that it was started with.
    capture = config.pluginmanager.getplugin("capturemanager")
    try:
        with capture.global_and_fixture_disabled() if capture else contextlib.nullcontext():
            session = _session.start(options, ["pytest"])
    except _session.Error as error:
        raise pytest.UsageError(f"--clcheck: {error}") from None
    config.pluginmanager.register(CheckedTests(session), "clcheck-tests")


class _ReadsOfTest:
    """A later test may get their memory for a reference with the same values, which would pass for a buffer's data."""

    def __init__(self) -> None:
        self._kept_until, self._activity = _layer.mark_reads(), _layer.activity()

    def keep_those_so_far(self) -> None:
        self._kept_until = _layer.mark_reads()

    def has_used_opencl(self) -> bool:
        return _layer.activity() > self._activity

    def forget(self) -> None:
        _layer.forget_reads(since=self._kept_until)


class CheckedTests:
    def __init__(self, session: _session.Session) -> None:
        self._session = session
        self._is_in_test = False
        self._news: list[_session.News] = []
        self._closing = "", 0
        self._reads = _ReadsOfTest()
        # By the id of each failure of this test that has been looked at: itself, and how many sides got a finding.
        self._explained: dict[int, tuple[BaseException, int]] = {}
        session.look = self._look

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, None, None]:
        command = TestCommands(item).checking(self._session.options)
        self._take("untold", next={"id": item.nodeid, "file": str(item.path), "reproduce": command})
        self._is_in_test = True
        self._reads = _ReadsOfTest()
        stop_watching = _unittest_failures.watch(functools.partial(self._explain_unless_expected, item))
        yield
        stop_watching()
        self._reads.forget()
        self._explained.clear()
        self._is_in_test = False
        self._take("untold", next={})

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, request: pytest.FixtureRequest) -> Generator[None, None, None]:
        yield
        if request.scope != "function":
            self._reads.keep_those_so_far()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self) -> None:
        _temporary_reads.watch()
        # An import here would come before the test's own, which may first set NumPy's variables.
        if "numpy" in sys.modules:
            from . import _false_comparisons

            _false_comparisons.watch()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self) -> None:
        _temporary_reads.forget()
        if watched := sys.modules.get(f"{__package__}._false_comparisons"):
            watched.forget()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report: pytest.TestReport = (yield).get_result()
        failure = call.excinfo.value if report.failed and call.excinfo else None
        has_used_opencl = isinstance(failure, AssertionError) and self._reads.has_used_opencl()
        sides = self._explain(failure) if failure else 0
        is_expected = _may_fail_in_any_way(item, report)
        news = [*self._news, self._take("expected" if is_expected else "told")]
        self._news.clear()
        failures = [finding for part in news for finding in part.findings if finding.fails]
        if failures and is_expected:
            report.outcome = "skipped"
        elif failures:
            text = "".join(part.text for part in news) + remark_on(sides)
            if any(finding.kind == "mismatch" for finding in failures):
                text += f"To search for the edit that makes this test pass: {TestCommands(item).under('fix')}"
            _fail(item, report, failures[0], f"clcheck found this in {item.nodeid}:\n\n{text}".rstrip())
        elif has_used_opencl and not sides and hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection(  # type: ignore[union-attr]
                "clcheck",
                "This failure could not be tied to a buffer's data. To trace a result, give it as it was read to "
                f"clcheck.expect(result, expected); for suspects, run: {TestCommands(item).under('why')}",
            )

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        options = session.config.option
        only_lists = options.collectonly or options.setupplan or options.showfixtures or options.show_fixtures_per_test
        try:
            self._take("untold", next={})
            self._closing = self._session.end(
                status=int(session.exitstatus),
                lists_warnings=True,
                may_be_idle=bool(only_lists),
                is_worker=hasattr(session.config, "workerinput"),
            )
        except (_session.Error, pytest.exit.Exception) as error:
            self._closing = f"clcheck: error: {error}\n", 2
        if session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = self._closing[1]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        text, status = self._closing
        terminalreporter.section("clcheck", red=bool(status))
        terminalreporter.write(text)
        if status:
            # The last line must not read as if all were well.
            terminalreporter.stats.setdefault("clcheck error", []).append(text)
            terminalreporter._set_main_color()

    def _explain(self, failure: BaseException) -> int:
        if id(failure) not in self._explained:
            self._explained[id(failure)] = failure, explain_failure(failure)
        return self._explained[id(failure)][1]

    def _explain_unless_expected(self, item: pytest.Item, failure: BaseException) -> None:
        if item.config.option.runxfail or evaluate_xfail_marks(item) is None:
            self._explain(failure)
        else:
            # If it should count after all, its values will be stale.
            self._explained[id(failure)] = failure, 0

    def _look(self) -> None:
        if self._is_in_test:
            self._news.append(self._take("told"))
        else:
            self._take("untold")

    def _take(self, telling: str, **more: Any) -> _session.News:
        try:
            return self._session.take(telling, **more)
        except _session.Error as error:
            pytest.exit(f"clcheck: {error}", returncode=2)


def _may_fail_in_any_way(item: pytest.Item, report: pytest.TestReport) -> bool:
    mark = item.get_closest_marker("xfail")
    return hasattr(report, "wasxfail") and mark is not None and mark.kwargs.get("raises") is None


def _fail(item: pytest.Item, report: pytest.TestReport, first: Finding, text: str) -> None:
    if report.failed and hasattr(report.longrepr, "addsection"):
        report.longrepr.addsection("clcheck", text)  # type: ignore[union-attr]
        return
    try:
        pytest.fail(f"{report.longreprtext}\n\n{text}" if report.failed else text, pytrace=False)
    except pytest.fail.Exception:
        failure: Any = pytest.ExceptionInfo.from_current().getrepr(style="value", chain=False)
    # Summaries show this place and line, which would otherwise be the plugin's.
    failure.reprcrash = ReprFileLocation(first.file or str(item.path), first.line, first.headline)
    failure.chain = [(failure.reprtraceback, failure.reprcrash, None)]
    report.longrepr, report.outcome = failure, "failed"
    vars(report).pop("wasxfail", None)
