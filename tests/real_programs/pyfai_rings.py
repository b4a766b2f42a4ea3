"""Integrates a small diffraction picture with each of pyFAI's OpenCL methods."""

import hashlib

import numpy
from pyFAI.azimuthalIntegrator import AzimuthalIntegrator
from pyFAI.detectors import Detector
from pyFAI.method_registry import IntegrationMethod

picture = numpy.random.default_rng(1).poisson(100, (48, 64)).astype(numpy.float32)
detector = Detector(1e-4, 1e-4, max_shape=picture.shape)
integrator = AzimuthalIntegrator(dist=0.05, poni1=2e-3, poni2=3e-3, detector=detector, wavelength=1e-10)

for split, algorithm in (("bbox", "csr"), ("bbox", "lut"), ("no", "histogram")):
    method = IntegrationMethod.select_method(1, split, algorithm, "opencl", degradable=False)[0]
    result = integrator.integrate1d(picture, 20, method=method)
    # Later digits depend on the order of sums.
    print(algorithm, hashlib.sha256(result.intensity.round(1).tobytes()).hexdigest())
