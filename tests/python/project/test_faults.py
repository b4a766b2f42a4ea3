import pytest

import kernels


@pytest.fixture
def faulty_setup():
    kernels.shift(8, 1)


@pytest.fixture
def faulty_teardown():
    yield
    kernels.shift(8, 1)


class TestShift:
    @pytest.mark.parametrize("count", [8, 8, 16], ids=["first", "same again", "larger"])
    def test_too_far(self, count):
        kernels.shift(count, 1)

    def test_right(self):
        kernels.shift(8, 0)


def test_setup(faulty_setup):
    pass


def test_teardown(faulty_teardown):
    pass


def test_skipped_too_late():
    kernels.shift(8, 1)
    pytest.skip()


@pytest.mark.xfail(strict=False)
def test_known_to_fail():
    kernels.shift(8, 1)


@pytest.mark.parametrize("turn", [1, 2])
def test_warning(turn):
    kernels.ask_for_absent_kernel()
    kernels.shift(8, 0)
