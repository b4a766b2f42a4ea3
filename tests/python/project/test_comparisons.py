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
    kernels.twice(VALUES).get()
    assert_array_almost_equal(2 * VALUES, kernels.twice(VALUES, spoilt=5).get())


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


def test_explained_variable():
    good = np.allclose(kernels.twice(VALUES, spoilt=5).get(), RIGHT)
    assert good


def test_explained_reference_changed_since(wrong):
    right = RIGHT.copy()
    good = np.allclose(wrong, right)
    right[:] = 0
    assert good


def is_close(result, right):
    if result.dtype.kind == "i":
        close = result == right
    else:
        close = np.isclose(result, right)
    if close.all():
        return True
    return False


def has_small_error(result, right, bound=1e-3):
    error = abs(result - right).max()
    return error < bound


def test_explained_helper(wrong):
    assert is_close(wrong, RIGHT)


def test_explained_helper_for_integers(wrong):
    assert is_close(wrong.view(np.int32), (2 * VALUES).view(np.int32))


def test_explained_helper_with_a_bound():
    assert has_small_error(kernels.twice(VALUES, spoilt=5).get(), RIGHT)


def test_explained_list():
    assert kernels.twice(VALUES, spoilt=5).get().tolist() == RIGHT.tolist()


def test_explained_element(wrong):
    assert wrong[0, 5] == 12


def test_explained_one_number():
    assert abs(kernels.twice(np.array(3, np.float32), spoilt=0).get() - 6) < 1e-3


def test_explained_wider_type():
    result = kernels.twice(VALUES, spoilt=5)
    wide = result.get().astype(float)
    assert_allclose(wide, RIGHT)


def test_explained_wider_temporary():
    assert_allclose(kernels.twice(VALUES, spoilt=5).get().astype(float), RIGHT)


def test_explained_element_of_a_temporary():
    assert kernels.twice(VALUES, spoilt=5).get()[0, 5] == 12


def test_explained_copy(wrong):
    assert np.allclose(np.array(wrong.copy()), RIGHT)


def test_explained_expect_with_gaps():
    clcheck.expect(kernels.twice(VALUES, spoilt=5)[:, 1::2], RIGHT[:, 1::2])


class TestCase(unittest.TestCase):
    def setUp(self):
        self.result, self.right = kernels.twice(VALUES, spoilt=5), RIGHT.copy()

    def tearDown(self):
        self.right[:] = 0

    def test_explained_true(self):
        self.assertTrue((self.result.get() == self.right).all())

    def test_explained_less(self):
        with self.subTest():
            self.assertLess(abs(self.result.get() - self.right).max(), 1e-3)

    def test_explained_greater(self):
        self.assertGreater(1e-3, abs(self.result.get() - self.right).max())

    def test_explained_equal(self):
        self.assertEqual(abs(self.right - self.result.get()).max(), 0)

    def test_explained_almost_equal(self):
        self.assertAlmostEqual(self.result.get()[0, 5], 12)

    @unittest.expectedFailure
    def test_expected_failure(self):
        assert_allclose(self.result.get(), self.right)

    @pytest.mark.xfail(raises=AssertionError)
    def test_xfail(self):
        assert_allclose(self.result.get(), self.right)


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


def test_fails_after_a_clean_up(wrong):
    right = RIGHT.copy()
    try:
        assert (wrong == right).all()
    finally:
        right[:] = 0


def is_new_and_small(result):
    return not np.allclose(result, VALUES) and result.size < 2


def test_fails_in_a_helper_for_another_reason(wrong):
    assert is_new_and_small(wrong)


def test_fails_after_rounding(wrong):
    assert_allclose((wrong + 0.5).astype(int), RIGHT)


RECYCLED = np.empty_like(VALUES)


def test_passes_and_leaves_its_result():
    kernels.twice(VALUES).get(ary=RECYCLED)


def test_fails_with_a_reference_where_that_result_was():
    assert_allclose(VALUES, RECYCLED)


def test_passes_with_numpys_own_functions():
    class Overriding:
        def __array_function__(self, function, *_):
            return function

    assert np.isclose(Overriding(), 1) is np.isclose
    assert np.isclose(1, b=1.5, atol=1) and not np.array_equal(np.nan, np.nan)
