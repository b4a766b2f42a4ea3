#include "tools/exec/failed_work.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clcheck {
namespace {

bool isFailureOf(const Finding& finding, std::initializer_list<std::string_view> functions) {
    return std::ranges::count(functions, finding.function) != 0;
}

bool isFailedLaunch(const Finding& finding) {
    return isFailureOf(finding, {"clEnqueueNDRangeKernel", "clEnqueueTask"});
}

bool hasRun(const LoggedKernel& kernel) {
    return kernel.run.checkedLaunches + kernel.run.uncheckedLaunches + kernel.running + kernel.uncollected != 0;
}

}  // namespace

bool isWorkLeftUndone(const HostRecord& record, const std::vector<LoggedKernel>& kernels) {
    if (isFailedLaunch(record.finding)) {
        return record.standing == HostRecord::Standing::Ignored;
    }
    // The names of both kinds of file begin with the time at which they were made.
    const auto beginsLater = [&](const LoggedKernel& kernel) {
        return hasRun(kernel) && kernel.file.filename() > record.file.filename();
    };
    return isFailureOf(record.finding, {"clBuildProgram", "clCompileProgram", "clLinkProgram",
                                        "clCreateProgramWithBinary", "clCreateProgramWithIL"}) &&
           std::ranges::none_of(kernels, beginsLater);
}

std::string undoneWorkInWords(const Finding& failure) {
    return fmt::format("a {} failed, and nothing ran in its place", isFailedLaunch(failure) ? "launch" : "build");
}

std::string refusedKernelInWords(const std::vector<LoggedKernel>& kernels) {
    for (const LoggedKernel& kernel : kernels) {
        const auto standsIn = [&](const LoggedKernel& other) {
            return hasRun(other) && other.run.caseName == kernel.run.caseName;
        };
        if (std::ranges::none_of(kernels, standsIn)) {
            return fmt::format("every launch of `{}` failed", kernel.run.caseName);
        }
    }
    return {};
}

}  // namespace clcheck
