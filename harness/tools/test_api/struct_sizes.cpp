#include "tools/test_api/struct_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/data/input_file.hpp"
#include "core/support/text.hpp"
#include "driver/probes/instrumenter.hpp"
#include "driver/probes/typical_traits.hpp"
#include "tools/test_api/test_case_file.hpp"

namespace clcheck {
namespace {

Finding otherStructSize(const Parameter& parameter, std::size_t hostSize) {
    Finding finding = findingOf(
        Rule::HostType, parameter.location,
        fmt::format("the test's struct for `{}` has {}, and the kernel's `{}` has {}", parameter.name,
                    counted(hostSize, "byte"), parameter.type.spelling, grouped(parameter.type.size)),
        "give both the same members and alignment; a vector of 3 takes the room of 4, and `bool` is not `cl_bool`");
    finding.object = parameter.name;
    std::vector<std::string> members;
    std::ranges::transform(parameter.type.fields, std::back_inserter(members),
                           [](const Field& field) { return fmt::format("`{}` at {}", field.name, field.offset); });
    if (!members.empty()) {
        finding.notes.push_back({fmt::format("in bytes, the kernel has {}", fmt::join(members, ", "))});
    }
    return finding;
}

}  // namespace

RunResult compareStructSizes(const detail::TestLaunch& launch) {
    const std::filesystem::path file = sourceOf(launch);
    const auto isStruct = [](const auto& argument) { return argument.second.type.scalar == nullptr; };
    if (std::error_code unreadable;
        std::ranges::none_of(launch.data, isStruct) || !std::filesystem::is_regular_file(file, unreadable)) {
        return {};
    }
    const ProgramSource source{{file, readTextFile(file), launch.buildOptions}};
    const ProgramDescription program = askInstrumenter({.source = source, .device = typicalTraits(source)}).description;
    RunResult run{.verdict = Verdict::Fail, .sources = program.files};
    for (const KernelSignature& kernel : program.kernels) {
        if (!program.buildErrors.empty() ||
            (launch.kernel.empty() ? program.kernels.size() > 1 : launch.kernel != kernel.name)) {
            continue;
        }
        for (const Parameter& parameter : kernel.parameters) {
            const auto given = launch.data.find(parameter.name);
            if (given != launch.data.end() && isStruct(*given) && parameter.type.size != 0 &&
                given->second.type.size != parameter.type.size) {
                run.findings.push_back(otherStructSize(parameter, given->second.type.size));
            }
        }
    }
    return run;
}

}  // namespace clcheck
