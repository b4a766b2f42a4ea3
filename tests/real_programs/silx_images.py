"""Prints a digest of what silx's byte-offset decoder ("decode") or its median filter ("median") makes of a picture."""

import hashlib
import sys

import fabio.compression
import numpy
from silx.opencl.codec.byte_offset import ByteOffset
from silx.opencl.medfilt import MedianFilter2D

random = numpy.random.default_rng(1)
counts = random.poisson(200, (24, 32)).astype(numpy.int32)
# Steps that take two and four bytes.
counts.flat[::37] = random.integers(0, 30000, counts.flat[::37].size)
counts.flat[::101] = 1 << 20

if sys.argv[1] == "decode":
    stream = fabio.compression.compByteOffset(counts)
    # It releases its buffers when it dies, so it needs a name.
    decoder = ByteOffset(raw_size=len(stream), dec_size=counts.size, block_size=128)
    result = decoder.decode(stream).get()
    assert (result == counts.ravel()).all()
else:
    result = MedianFilter2D(counts.shape, kernel_size=(5, 5)).medfilt2d(counts.astype(numpy.float32))
print(sys.argv[1], hashlib.sha256(result.tobytes()).hexdigest())
