#include "tools/fix_program/kernel_sources.hpp"

#include <algorithm>
#include <cmath>

#include "core/support/build_options.hpp"
#include "core/support/files.hpp"
#include "driver/probes/device_traits.hpp"
#include "driver/probes/instrumenter.hpp"
#include "intercept/session/session.hpp"
#include "tools/fix/ask_instrumenter.hpp"
#include "tools/fix/patch/user_files.hpp"

namespace clcheck::fix {
namespace {

namespace fs = std::filesystem;

/// Named as the layer names it, so that findings have their places in it.
SourceUnit unitOf(const SeenSource& source) {
    const fs::path folder = source.folder;
    const auto makeAbsolute = [&](const fs::path& path) { return (folder / path).lexically_normal(); };
    return {.path = folder / placeholderName(source.text),
            .text = source.text,
            .options = replaceIncludeFolders(source.options, makeAbsolute) + " " + includeOption(folder)};
}

Files editedFiles(const Files& files, const Candidate& candidate) {
    return Patch(files).with({candidate}).files();
}

bool usesAnyOf(const UsedBuild& build, const Files& edited) {
    return std::ranges::any_of(edited, [&](const auto& file) { return build.description.files.contains(file.first); });
}

/// Under each name by which the unit can include it.
void writeHeader(const SourceUnit& unit, const fs::path& header, const std::string& text, const fs::path& folder) {
    for (const BuildOption& option : splitBuildOptions(unit.options)) {
        const fs::path name = option.flag == "-I" ? header.lexically_relative(option.value) : fs::path();
        if (!name.empty() && *name.begin() != "..") {
            writeFileAtomically(folder / name, text);
        }
    }
}

bool isUsed(const Parameter& parameter) {
    return parameter.kind == ParameterKind::Value ? parameter.use != ValueUse::None
                                                  : parameter.isRead || parameter.isWritten;
}

LaunchFacts factsOfLaunch(const SeenCall& launch, const KernelSignature& signature) {
    const auto extent = launch.fields.triple(CallField::Extent0);
    const std::size_t axes = std::min(launch.fields[CallField::Dimensions], extent.size());
    LaunchFacts facts{launch.kernel, {extent.begin(), extent.begin() + static_cast<std::ptrdiff_t>(axes)}};
    facts.unrounded.resize(axes);
    for (std::size_t index = 0; index < signature.parameters.size(); ++index) {
        const Parameter& parameter = signature.parameters[index];
        const auto& type = parameter.type.element;
        const std::string& bytes = launch.arguments[index].bytes;
        if (parameter.kind == ParameterKind::Value && type && type->lanes == 1 && !isFloating(type->scalar) &&
            bytes.size() == type->size()) {
            facts.integers[parameter.name] = std::llround(numberIn(bytes, type->scalar));
        }
    }
    return facts;
}

/// There is no output to fit a number to, so only the nearest mistakes are tried. Each comes with what it adds to the
/// cost.
std::vector<std::pair<double, int>> usualNumbers(const Candidate& candidate) {
    constexpr int costOfNewTerms = 20;
    if (candidate.numberKind == NumberKind::None) {
        return {{0, 0}};
    }
    if (candidate.cost >= costOfNewTerms) {
        return {{2, 4}, {4, 6}};
    }
    const double own = candidate.number;
    const int stepCost = candidate.numberKind == NumberKind::Integer ? 0 : 6;
    return {{own + 1, stepCost}, {own - 1, stepCost}, {0, 3},        {1, 4},        {2 * own, 5}, {own / 2, 5},
            {-own, 8},           {4 * own, 12},       {own / 4, 12}, {own + 2, 14}, {own - 2, 14}};
}

}  // namespace

const KernelSignature* KernelSources::signatureOf(const SeenCall& launch) const {
    const auto build = builds.find(launch.sourceKey);
    if (build == builds.end()) {
        return nullptr;
    }
    const auto& kernels = build->second.description.kernels;
    const auto kernel = std::ranges::find(kernels, launch.kernel, &KernelSignature::name);
    return kernel == kernels.end() || kernel->parameters.size() != launch.arguments.size() ? nullptr : &*kernel;
}

EditPlan KernelSources::planFor(const Candidate& candidate, const fs::path& folder) const {
    const Files edited = editedFiles(files, candidate);
    EditPlan plan;
    for (const auto& [key, build] : builds) {
        if (!usesAnyOf(build, edited)) {
            continue;
        }
        const SourceUnit& unit = build.request.source.front();
        Substitute& substitute = plan.substitutes[key] = {build.source.text, build.source.options};
        for (const auto& [name, text] : edited) {
            if (name == unit.path) {
                substitute.text = text;
            } else {
                writeHeader(unit, name, text, folder);
                substitute.options.insert(0, includeOption(folder) + " ");
            }
        }
    }
    return plan;
}

std::optional<std::string> KernelSources::parameterLeftUnused(const Candidate& candidate) const {
    const Files edited = editedFiles(files, candidate);
    for (const auto& [key, build] : builds) {
        if (!usesAnyOf(build, edited)) {
            continue;
        }
        InstrumentRequest request = build.request;
        SourceUnit& unit = request.source.front();
        unit.text = edited.contains(unit.path) ? edited.at(unit.path) : unit.text;
        unit.headers = edited;
        const std::vector<KernelSignature> kernels = askInstrumenter(request).description.kernels;
        for (std::size_t index = 0; index < std::min(kernels.size(), build.description.kernels.size()); ++index) {
            for (const Parameter& before : build.description.kernels[index].parameters) {
                const auto after = std::ranges::find(kernels[index].parameters, before.name, &Parameter::name);
                if (after != kernels[index].parameters.end() && isUsed(before) && !isUsed(*after)) {
                    return before.name;
                }
            }
        }
    }
    return std::nullopt;
}

KernelSources readKernelSources(const std::vector<SeenCall>& calls) {
    const std::vector<DeviceInfo> devices = listDevices();
    KernelSources sources;
    for (const SeenCall& call : calls) {
        const auto usesIt = [&](const SeenCall& other) {
            return other.kind == CallKind::Launch && other.sourceKey == call.sourceKey;
        };
        const auto device = std::ranges::find(devices, call.source.device, &DeviceInfo::name);
        if (call.kind != CallKind::Build || device == devices.end() || sources.builds.contains(call.sourceKey) ||
            std::ranges::none_of(calls, usesIt)) {
            continue;
        }
        const ProgramSource source{unitOf(call.source)};
        SettledProgram settled = settleMacros(openDevice(*device), source);
        for (const auto& [name, text] : settled.description.description.files) {
            sources.files[name] = withoutByteOrderMark(text);
        }
        sources.builds[call.sourceKey] = {call.source, {source, settled.traits}, settled.description.description};
    }
    return sources;
}

std::vector<Candidate> listKernelCandidates(const KernelSources& sources, const std::vector<SeenCall>& calls,
                                            const std::vector<Finding>& findings) {
    std::vector<Candidate> all;
    std::set<std::pair<std::vector<TextEdit>, NumberKind>> seen;
    for (const auto& [key, build] : sources.builds) {
        EditRequest request{.symptoms = symptomsOf(findings)};
        for (const SeenCall& call : calls) {
            const KernelSignature* signature = call.sourceKey == key ? sources.signatureOf(call) : nullptr;
            if (signature != nullptr && std::ranges::count(request.launches, call.kernel, &LaunchFacts::kernel) == 0) {
                request.launches.push_back(factsOfLaunch(call, *signature));
            }
        }
        EditResponse response = askAboutEdits(build.request, request);
        std::ranges::stable_sort(response.candidates, {}, &Candidate::cost);
        for (Candidate& candidate : response.candidates) {
            const auto isKnown = [&](const TextEdit& edit) { return sources.files.contains(edit.file); };
            if (std::ranges::all_of(candidate.edits, isKnown) &&
                seen.emplace(candidate.edits, candidate.numberKind).second) {
                all.push_back(std::move(candidate));
            }
        }
    }
    return all;
}

std::vector<ProgramEdit> editsOfCandidates(const std::vector<Candidate>& candidates) {
    std::vector<ProgramEdit> edits;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const Candidate& candidate = candidates[index];
        std::set<double> tried;
        for (const auto& [number, cost] : usualNumbers(candidate)) {
            const bool isOpen = candidate.numberKind != NumberKind::None;
            const bool fits = candidate.numberKind != NumberKind::Integer || number == std::round(number);
            if (isOpen && (!fits || number == candidate.number || !tried.insert(number).second)) {
                continue;
            }
            Candidate filled = withNumber(candidate, number);
            filled.choices.clear();
            const std::string message = filled.message;
            edits.push_back({.message = message,
                             .cost = candidate.cost + cost,
                             .source = std::move(filled),
                             .candidate = index,
                             .number = number});
        }
    }
    return edits;
}

}  // namespace clcheck::fix
