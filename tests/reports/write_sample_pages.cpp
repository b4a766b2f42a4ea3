// Writes the pages that browser_test.py opens into the working directory.

#include "reports/report_files.hpp"
#include "sample_runs.hpp"

int main() {
    clcheck::writeReports(clcheck::test::galleryOfRuns(), {.html = "gallery.html"});
    std::vector large{clcheck::test::faultyRun()};
    large[0].outputs.push_back(clcheck::test::noiseImage(2160, 3840));
    clcheck::writeReports(large, {.html = "large.html"});
}
