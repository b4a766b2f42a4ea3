#include "tools/run/built_variant.hpp"

#include <fmt/format.h>

namespace clcheck {

std::string buildKeyOf(const Variant& variant) {
    std::string key;
    for (const LaunchSpec& launch : variant.launches) {
        key += fmt::format("{}\n{}\n{}\n", fmt::join(launch.sources, "\t"), launch.kernel, launch.options);
    }
    return key;
}

std::optional<BuiltVariant> buildVariant(const Variant& variant, const DeviceSession& session, RunRecord& record) {
    BuiltVariant built{VariantPrograms(variant)};
    RunResult& result = record.result();
    for (const RecordedProgram& launched : built.sources.programs) {
        const std::string& path = launched.source.front().path;
        record.enterHousekeeping("building " + path, {path});
        const PlainProgram& program = built.programs.emplace_back(buildPlainProgram(launched, session));
        result.sources.insert(program.description.files.begin(), program.description.files.end());
        result.seconds.instrument += program.parseSeconds;
        result.seconds.build += program.buildSeconds;
        result.mainSource = built.programs.front().source.front().path;
        if (!program.skipReason.empty()) {
            record.skip(program.skipReason);
            return std::nullopt;
        }
        if (!program.buildErrors.empty()) {
            // Not by `add`: a program that did not build must not be silenced into a pass.
            result.findings = program.buildErrors;
            return std::nullopt;
        }
    }
    for (const LaunchSpec& launch : variant.launches) {
        const PlainProgram& program = built.programs[built.sources.ofLaunch[built.signatures.size()]];
        built.signatures.push_back(chooseKernel(launch, program.description.kernels));
        record.add(program.warnings, built.signatures.back().name);
    }
    record.publish();
    return built;
}

}  // namespace clcheck
