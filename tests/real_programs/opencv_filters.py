"""Prints a digest of what OpenCV's OpenCL kernels make of one picture. Arguments choose among the operations."""

import hashlib
import sys

import cv2
import numpy

assert cv2.ocl.useOpenCL()
noise = numpy.random.default_rng(1).integers(0, 256, (24, 32, 3), dtype=numpy.uint8)
colour = cv2.UMat(cv2.resize(noise, (320, 240), interpolation=cv2.INTER_CUBIC))
grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)

OPERATIONS = {
    "add": lambda: cv2.add(colour, colour),
    "threshold": lambda: cv2.threshold(grey, 100, 255, cv2.THRESH_BINARY)[1],
    "resize": lambda: cv2.resize(colour, (201, 155)),
    "transpose": lambda: cv2.transpose(grey),
    "gaussian": lambda: cv2.GaussianBlur(grey, (5, 5), 1.5),
    "box": lambda: cv2.blur(colour, (3, 3)),
    "median": lambda: cv2.medianBlur(grey, 3),
    "sobel": lambda: cv2.Sobel(grey, cv2.CV_16S, 1, 0),
    "erode": lambda: cv2.erode(grey, numpy.ones((3, 3), numpy.uint8)),
    "warp": lambda: cv2.warpAffine(grey, cv2.getRotationMatrix2D((160, 120), 30, 1), (320, 240)),
    "equalize": lambda: cv2.equalizeHist(grey),
    "integral": lambda: cv2.integral(grey),
    "sum": lambda: cv2.sumElems(grey),
    "extremes": lambda: cv2.minMaxLoc(grey)[:2],
    "canny": lambda: cv2.Canny(grey, 50, 150),
}

ONLY_WHEN_NAMED = {
    "clahe": lambda: cv2.createCLAHE(2.0, (4, 4)).apply(grey),
    "denoise": lambda: cv2.fastNlMeansDenoising(cv2.resize(grey, (64, 48)), None, 10, 3, 7),
}

for name in sys.argv[1:] or OPERATIONS:
    result = (OPERATIONS | ONLY_WHEN_NAMED)[name]()
    values = result.get() if isinstance(result, cv2.UMat) else numpy.array(result)
    print(name, hashlib.sha256(values.tobytes()).hexdigest())
