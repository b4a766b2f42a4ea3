#include "tools/fix/ask_instrumenter.hpp"

#include <fmt/core.h>

#include <algorithm>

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

ProgramSource withFiles(ProgramSource source, const std::map<std::string, std::string>& files) {
    for (SourceUnit& unit : source) {
        for (const auto& [name, text] : files) {
            unit.text = name == unit.path ? text : unit.text;
            unit.headers[std::filesystem::absolute(name).lexically_normal()] = text;
        }
    }
    return source;
}

std::vector<Symptom> symptomsOf(const std::vector<Finding>& errors) {
    std::vector<Symptom> symptoms;
    for (const Finding& error : errors) {
        const auto other = std::ranges::find_if(error.notes, [](const Note& note) { return note.location.line != 0; });
        symptoms.push_back({error.rule.value_or(Rule::Mismatch), error.location, error.object,
                            other == error.notes.end() ? 0 : other->location.line});
    }
    return symptoms;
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
