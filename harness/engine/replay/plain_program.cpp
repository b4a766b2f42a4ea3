#include "engine/replay/plain_program.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "core/process/worker.hpp"
#include "core/support/build_options.hpp"
#include "diagnose/refusals/missing_extension.hpp"
#include "diagnose/refusals/status_codes.hpp"
#include "driver/builds/build_log.hpp"
#include "driver/builds/driver_build.hpp"
#include "driver/probes/describe.hpp"
#include "engine/checked/program_state.hpp"
#include "engine/examine/launch_error.hpp"

namespace clcheck {
namespace {

std::string missingFeature(const RecordedProgram& launched, const ProgramDescription& description,
                           const DeviceInfo& device) {
    for (const auto& kernel : description.kernels) {
        if (std::ranges::count(launched.kernels, "") + std::ranges::count(launched.kernels, kernel.name) == 0) {
            continue;
        }
        if (kernel.usesDouble && !device.hasDouble) {
            return "the kernel uses double, and the device lacks cl_khr_fp64";
        }
        if (kernel.usesHalf && !device.hasHalf) {
            return "the kernel computes in half, and the device lacks cl_khr_fp16";
        }
        for (const auto& parameter : kernel.parameters) {
            if (parameter.kind == ParameterKind::Image && !device.hasImages) {
                return "the kernel takes an image, and the device has none";
            }
        }
    }
    return "";
}

/// See Quirk::SplitsQuotedOptions. The descriptor lives as long as the worker.
std::filesystem::path withoutQuoting(const std::filesystem::path& folder) {
    if (folder.string().find_first_of(" \t\"'\\") == std::string::npos) {
        return folder;
    }
    return fmt::format("/proc/self/fd/{}", open(folder.c_str(), O_PATH | O_CLOEXEC));
}

/// A driver gets text and no path, so it must be told where quoted includes are.
std::string driverOptions(const SourceUnit& unit) {
    const std::filesystem::path folder = std::filesystem::path(unit.path).parent_path();
    return includeOption(withoutQuoting(folder.empty() ? "." : folder)) + " " +
           replaceIncludeFolders(unit.options, withoutQuoting);
}

class PlainBuild {
public:
    PlainBuild(const DeviceSession& session, PlainProgram& plain) : session_(session), plain_(plain) {}

    void run() {
        const auto turn = awaitTurnToBuild(session_.device, plain_.source.front().text);
        cl_device_id device = session_.device();
        std::vector<cl::Program> units;
        std::vector<cl_program> handles;
        for (const auto& unit : plain_.source) {
            plain_.program = units.emplace_back(session_.context, unit.text);
            cl_program handle = handles.emplace_back(plain_.program());
            const std::string options = driverOptions(unit);
            const cl_int status =
                plain_.source.size() == 1
                    ? clBuildProgram(handle, 1, &device, options.c_str(), nullptr, nullptr)
                    : clCompileProgram(handle, 1, &device, options.c_str(), 0, nullptr, nullptr, nullptr, nullptr);
            if (status != CL_SUCCESS) {
                explainFailure(status, unit);
                return;
            }
        }
        if (units.size() > 1) {
            cl_int status = CL_SUCCESS;
            plain_.program = cl::Program(clLinkProgram(session_.context(), 1, &device, "", handles.size(),
                                                       handles.data(), nullptr, nullptr, &status));
            if (status != CL_SUCCESS) {
                explainFailure(status, plain_.source.front());
            }
        }
    }

private:
    void explainFailure(cl_int status, const SourceUnit& unit) {
        std::string log =
            plain_.program() == nullptr ? "" : plain_.program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(session_.device);
        if (status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS) {
            log = fmt::format("it refuses the options \"{}\". {}", unit.options, log);
        } else if (!plain_.description.buildErrors.empty()) {
            plain_.buildErrors = plain_.description.buildErrors;
            return;
        }
        plain_.buildErrors =
            findingsInBuildLog(log.empty() ? openClErrorName(status) : log, unit.path, plain_.description.files);
    }

    const DeviceSession& session_;
    PlainProgram& plain_;
};

PlainProgram describeAndBuild(const ProgramSource& source, const RecordedProgram& launched,
                              const DeviceSession& session) {
    PlainProgram plain;
    plain.source = source;
    auto start = Clock::now();
    plain.description = describeProgram(plain.source, session.device);
    plain.variables = describeVariables(plain.source, session.device);
    plain.parseSeconds = secondsSince(start);
    for (const auto& unit : plain.source) {
        plain.description.files.emplace(unit.path, unit.text);
    }
    if (plain.description.buildErrors.empty()) {
        plain.skipReason = missingFeature(launched, plain.description, session.info);
    } else if (const auto ideal = describeProgram(plain.source); ideal.buildErrors.empty()) {
        plain.skipReason = missingFeature(launched, ideal, session.info);
    }
    if (plain.skipReason.empty()) {
        start = Clock::now();
        PlainBuild(session, plain).run();
        plain.buildSeconds = secondsSince(start);
    }
    if (!plain.buildErrors.empty()) {
        plain.skipReason = missingExtensionInWords(plain.buildErrors, session.device.getInfo<CL_DEVICE_EXTENSIONS>());
    }
    if (!plain.skipReason.empty()) {
        plain.buildErrors.clear();
    }
    return plain;
}

/// Quirk::GenericPointers makes a driver refuse valid OpenCL C 1.2.
bool mayBuildAsVersion12(const PlainProgram& plain) {
    return !plain.buildErrors.empty() && languageOption(plain.source.front().options).empty() &&
           (plain.description.buildErrors.empty() || describeProgram(plain.source).buildErrors.empty());
}

}  // namespace

PlainProgram buildPlainProgram(const RecordedProgram& launched, const DeviceSession& session) {
    ProgramSource source = launched.source;
    PlainProgram plain = describeAndBuild(source, launched, session);
    if (!mayBuildAsVersion12(plain)) {
        return plain;
    }
    for (SourceUnit& unit : source) {
        unit.options += " -cl-std=CL1.2";
    }
    PlainProgram retried = describeAndBuild(source, launched, session);
    if (!retried.buildErrors.empty() || !retried.skipReason.empty()) {
        return plain;
    }
    const Finding& refusal = plain.buildErrors.front();
    retried.warnings = {
        findingOf(Rule::NeedsLanguageVersion, refusal.location,
                  "the driver builds this valid kernel only with `-cl-std=CL1.2`, so that was added; without it: " +
                      refusal.message)};
    return retried;
}

cl::Program buildAgain(const PlainProgram& plain, const DeviceSession& session) {
    PlainProgram again{.source = plain.source};
    PlainBuild(session, again).run();
    return again.program;
}

}  // namespace clcheck
