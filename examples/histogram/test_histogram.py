import numpy as np
import pyopencl as cl
import pytest

from histogram import Histogram

PIXELS = np.random.default_rng(1).integers(0, 256, 4096, np.uint8)


@pytest.fixture(scope="session")
def queue():
    return cl.CommandQueue(cl.create_some_context(interactive=False))


@pytest.mark.parametrize("bin_count", [4, 64])
def test_counts(queue, bin_count):
    expected, _ = np.histogram(PIXELS, bin_count, (0, 256))
    assert np.array_equal(Histogram(queue, PIXELS, bin_count).bins.get(), expected)


def test_cumulative_shares(queue):
    counts, _ = np.histogram(PIXELS, 16, (0, 256))
    shares = Histogram(queue, PIXELS, 16).cumulative().get()
    np.testing.assert_allclose(shares, counts.cumsum() / PIXELS.size, rtol=1e-6)
