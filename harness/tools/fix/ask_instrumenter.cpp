#include "tools/fix/ask_instrumenter.hpp"

#include <fmt/core.h>

#include "cases/data/input_file.hpp"
#include "core/process/process.hpp"
#include "core/protocol/encoding.hpp"
#include "core/support/install_paths.hpp"
#include "driver/probes/device_traits.hpp"
#include "tools/fix/patch/user_files.hpp"

namespace clcheck::fix {

ParsedVariant::ParsedVariant(const Variant& variant, const DeviceSession& session) {
    std::map<std::pair<std::vector<std::string>, std::string>, std::size_t> numbers;
    std::vector<ProgramDescription> descriptions;
    for (const LaunchSpec& launch : variant.launches) {
        const auto [known, isNew] = numbers.try_emplace({launch.sources, launch.options}, programs.size());
        if (isNew) {
            ProgramSource source;
            for (const std::string& path : launch.sources) {
                source.push_back({path, readTextFile(path), launch.options});
            }
            SettledProgram settled = settleMacros(session.device, source);
            programs.push_back({.source = source, .device = settled.traits});
            for (const auto& [name, text] : descriptions.emplace_back(settled.description.description).files) {
                files[name] = withoutByteOrderMark(text);
            }
        }
        programOfLaunch.push_back(known->second);
        signatures.push_back(chooseKernel(launch, descriptions[known->second].kernels));
    }
}

EditResponse askAboutEdits(const InstrumentRequest& program, EditRequest request) {
    const auto instrumenter = installPrefix() / "lib" / "clcheck" / "clcheck-instrument";
    request.program = encode(program);
    const ProcessResult process = runProcess({instrumenter.string(), std::string(editsOption)}, encode(request));
    if (process.output.empty()) {
        throw Error(fmt::format("the instrumenter failed with status {}. {}", process.status, process.errors));
    }
    return decodeEditResponse(process.output);
}

}  // namespace clcheck::fix
