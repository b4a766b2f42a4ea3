"""Element 5 of the buffer is wrong. The tests named `explained` fail by it."""

import unittest

import numpy as np
import numpy.linalg as la
import pytest
from numpy.testing import assert_allclose, assert_array_almost_equal, assert_equal

import clcheck
import kernels

VALUES = np.arange(1, 25, dtype=np.float32).reshape(4, 6)
RIGHT = 2 * VALUES.astype(float)


@pytest.fixture
def wrong():
    return kernels.twice(VALUES, spoilt=5).get()


def test_explained_assert_allclose(wrong):
    assert_allclose(wrong, RIGHT, rtol=1e-6)


def test_explained_swapped_after_a_right_result():
    right = kernels.twice(VALUES).get()
    assert_array_almost_equal(right.copy(), kernels.twice(VALUES, spoilt=5).get())


def test_explained_transposed(wrong):
    assert_equal(wrong.T, RIGHT.T)


def test_explained_strided_and_broadcast(wrong):
    assert np.array_equiv(wrong[:1, ::-6], 12)


def test_explained_temporary():
    assert VALUES.size and np.allclose(kernels.twice(VALUES, spoilt=5).get(), RIGHT.tolist(), atol=1e-3)


def test_explained_column(wrong):
    assert (wrong[:, 5] == RIGHT[:, 5]).all()


def test_explained_complex():
    values = VALUES.view(np.complex64)
    assert_allclose(kernels.twice(values, spoilt=5).get(), 2 * values.astype(complex))


def test_explained_norm(wrong):
    error = la.norm(wrong - RIGHT) / la.norm(RIGHT)
    assert error < 1e-6


def test_explained_largest_error(wrong):
    assert abs(RIGHT - wrong).max() < 1e-3


def test_explained_approx(wrong):
    assert wrong == pytest.approx(RIGHT)


def test_explained_expect():
    clcheck.expect(kernels.twice(VALUES, spoilt=5), RIGHT)


class TestCase(unittest.TestCase):
    def test_explained_unittest(self):
        result = kernels.twice(VALUES, spoilt=5)
        self.assertTrue(np.allclose(result.get(), RIGHT))


def test_two_buffers(wrong):
    assert_allclose(kernels.twice(VALUES).get(), wrong)


def test_passes_with_false_comparisons(wrong):
    assert not np.allclose(wrong, RIGHT)
    with pytest.raises(AssertionError):
        assert_allclose(wrong, RIGHT)


def test_fails_for_another_reason(wrong):
    assert not np.allclose(wrong, RIGHT)
    assert wrong.size == 0


def test_fails_on_host_data(wrong):
    assert_allclose(VALUES + 0.5, RIGHT)
