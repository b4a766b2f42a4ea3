#pragma once

#include <functional>

#include "cases/read/case_file.hpp"
#include "core/process/worker.hpp"
#include "tools/run/job.hpp"

namespace clcheck::fix {

/// The variant to fix, and the means for it.
struct Subject {
    const CaseFile& file;
    VariantId id;
    Overrides given;
    RunSettings run;
    DeviceChoice device;
    std::vector<std::string> reproduceOptions;
    std::size_t workers = 1;
    Clock::time_point start = Clock::now();
    double budgetSeconds = 60;
    std::function<void(const std::string&)> onProgress = [](const std::string&) {};
    /// Told what each step of the search gave.
    std::function<void(const std::string&)> onStep = [](const std::string&) {};

    [[nodiscard]] Clock::time_point after(double shareOfBudget) const {
        return start + std::chrono::duration_cast<Clock::duration>(
                           std::chrono::duration<double>(shareOfBudget * budgetSeconds));
    }
    /// The case file's name among the files of a patch.
    [[nodiscard]] std::string caseName() const { return file.path().filename(); }
};

}  // namespace clcheck::fix
