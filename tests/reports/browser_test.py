"""Drives the HTML report in a headless browser, through the tests in browser/."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.firefox.service import Service as FirefoxService

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT = 1300, 1100


def start_chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage",
                 f"window-size={WIDTH},{HEIGHT}", f"user-data-dir={profile}"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=ChromeService(shutil.which("chromedriver")), options=options)


def start_firefox(profile):
    profile.mkdir()
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    for flag in ("--headless", "--offline", f"--width={WIDTH}", f"--height={HEIGHT}", "--profile", str(profile)):
        options.add_argument(flag)
    service = FirefoxService(shutil.which("geckodriver"), log_path=str(profile / "geckodriver.log"))
    return webdriver.Firefox(service=service, options=options)


def write_pages(folder, sample_writer, clcheck):
    subprocess.run([sample_writer.resolve()], cwd=folder, check=True)
    cases = [HERE.parents[1] / "cases" / f"{name}.toml" for name in ("oil_painting", "row_integral")]
    variants = [f"--variant={name}" for name in ("original", "padded", "fixed")]
    # The groups of `padded` race, so its output repeats only if one thread runs them in order.
    subprocess.run([clcheck.resolve(), "run", *cases, *variants, "--jobs=1", "--html=suite.html"],
                   cwd=folder, check=True, stdout=subprocess.DEVNULL, env={**os.environ, "POCL_MAX_PTHREAD_COUNT": "1"})
    subprocess.run([clcheck.resolve(), "run", cases[1], "--variant=fixed", "--set=height=32",
                    "--html=whole_groups.html"], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def main():
    browsers = {"chromium": start_chromium, "firefox": start_firefox}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("browser", choices=browsers)
    parser.add_argument("sample_writer", type=Path, help="the program write_sample_pages")
    parser.add_argument("clcheck", type=Path)
    parser.add_argument("names", nargs="*", help="run only the tests with one of these in their names")
    arguments = parser.parse_args()

    sys.dont_write_bytecode = True
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{name}*" for name in arguments.names] or None
    tests = loader.discover(str(HERE / "browser"))
    shared = sys.modules["page_test"].PageTest
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shared.folder = Path(folder)
        write_pages(shared.folder, arguments.sample_writer, arguments.clcheck)
        with browsers[arguments.browser](shared.folder / "profile") as shared.browser:
            result = unittest.TextTestRunner().run(tests)
    return 0 if result.wasSuccessful() and result.testsRun > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
