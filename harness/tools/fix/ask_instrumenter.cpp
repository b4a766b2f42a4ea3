#include "tools/fix/ask_instrumenter.hpp"

#include <fmt/core.h>

#include "cases/data/input_file.hpp"
#include "core/process/process.hpp"
#include "core/protocol/encoding.hpp"
#include "core/support/install_paths.hpp"
#include "driver/probes/device_traits.hpp"
#include "tools/fix/patch/user_files.hpp"

namespace clcheck::fix {

ParsedVariant::ParsedVariant(const Variant& variant, const DeviceSession& session) : sources(variant) {
    std::vector<ProgramDescription> descriptions;
    for (const RecordedProgram& program : sources.programs) {
        SettledProgram settled = settleMacros(session.device, program.source);
        programs.push_back({.source = program.source, .device = settled.traits});
        for (const auto& [name, text] : descriptions.emplace_back(settled.description.description).files) {
            files[name] = withoutByteOrderMark(text);
        }
    }
    for (const LaunchSpec& launch : variant.launches) {
        signatures.push_back(chooseKernel(launch, descriptions[sources.ofLaunch[signatures.size()]].kernels));
    }
}

EditResponse askAboutEdits(const InstrumentRequest& program, EditRequest request) {
    const auto instrumenter = installPrefix() / "lib" / "clcheck" / "clcheck-instrument";
    request.program = program;
    const ProcessResult process = runProcess({instrumenter.string(), std::string(editsOption)}, encode(request));
    if (process.output.empty()) {
        throw Error(fmt::format("the instrumenter failed with status {}. {}", process.status, process.errors));
    }
    return decode<EditResponse>(process.output);
}

}  // namespace clcheck::fix
