"""unittest tells pytest of a failure only after `tearDown`, which may have changed what was compared."""

from __future__ import annotations

import unittest.case
from collections.abc import Callable
from typing import Any


def watch(on_failure: Callable[[BaseException], None]) -> Callable[[], None]:
    """Tells of each unexpected failure as it leaves a test's method, `setUp` or subtest. Gives what ends that."""
    outcome_type = vars(unittest.case)["_Outcome"]
    original = outcome_type.testPartExecutor

    # A generator would add its frame to the failure's traceback.
    class Part:
        def __init__(self, outcome: Any, *arguments: Any, **keywords: Any) -> None:
            self._outcome, self._executor = outcome, original(outcome, *arguments, **keywords)

        def __enter__(self) -> Any:
            return self._executor.__enter__()

        def __exit__(self, kind: Any, failure: BaseException | None, traceback: Any) -> Any:
            if failure is not None and not self._outcome.expecting_failure:
                on_failure(failure)
            return self._executor.__exit__(kind, failure, traceback)

    outcome_type.testPartExecutor = lambda *arguments, **keywords: Part(*arguments, **keywords)
    return lambda: setattr(outcome_type, "testPartExecutor", original)
