#include "intercept/objects/program_builds.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "core/support/build_options.hpp"
#include "driver/probes/describe.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/objects/binary_sources.hpp"

namespace clcheck::layer {
namespace {

std::vector<cl::Device> devicesOfBuild(cl_program program, std::span<const cl_device_id> named) {
    std::vector<cl::Device> devices;
    for (cl_device_id device : named) {
        devices.emplace_back(device, true);
    }
    return devices.empty() ? cl::Program(program, true).getInfo<CL_PROGRAM_DEVICES>() : devices;
}

bool mayInclude(std::string_view text) {
    for (auto hash = text.find('#'); hash != std::string_view::npos; hash = text.find('#', hash + 1)) {
        if (text.substr(std::min(text.find_first_not_of(" \t", hash + 1), text.size())).starts_with("include")) {
            return true;
        }
    }
    return false;
}

/// By the time of a launch, the program may have left its folder, or deleted or rewritten its headers.
SourceUnit snapshotUnit(const std::string& text, const char* options, const Headers& headers,
                        const cl::Device& device) {
    const auto folder = std::filesystem::current_path();
    const auto makeAbsolute = [&](const std::filesystem::path& path) { return (folder / path).lexically_normal(); };
    SourceUnit unit{.path = folder / placeholderName(text),
                    .text = text,
                    .options = replaceIncludeFolders(options == nullptr ? "" : options, makeAbsolute),
                    .headers = headers};
    if (mayInclude(text)) {
        // Drivers look in the current folder for either form of #include.
        unit.options += " " + includeOption(folder);
        for (auto& [name, contents] : describeProgram({unit}, device).files) {
            if (name != unit.path && name.starts_with('/')) {
                unit.headers[name] = std::move(contents);
            }
        }
        unit.snapshotFolder = folder;
    }
    return unit;
}

/// One that lets the linker change the arithmetic of a unit that was compiled without it. The checked kernel is not
/// linked.
std::string linkOnlyOption(const std::string& linkOptions, const ProgramSource& units) {
    for (const BuildOption& option : splitBuildOptions(linkOptions)) {
        const bool isInAll = std::ranges::all_of(units, [&](const SourceUnit& unit) {
            return std::ranges::count(splitBuildOptions(unit.options), option.flag, &BuildOption::flag) != 0;
        });
        if (option.changesArithmetic() && !isInAll) {
            return option.flag;
        }
    }
    return {};
}

std::shared_ptr<const Build> linkedBuild(std::span<const std::shared_ptr<ProgramRecord>> inputs,
                                         const std::string& options, cl_device_id device) {
    ProgramSource units;
    for (const auto& record : inputs) {
        auto build = record ? record->buildFor(device) : buildWithoutSource("calls that clcheck could not follow");
        if (build->obstacle) {
            return build;
        }
        units.insert(units.end(), build->source.begin(), build->source.end());
    }
    if (const std::string option = linkOnlyOption(options, units); !option.empty()) {
        return buildWithoutSource("units that got `" + option + "` only when they were linked",
                                  "compile each unit with that option too");
    }
    return buildFrom(std::move(units));
}

}  // namespace

std::string joinSource(cl_uint count, const char** strings, const size_t* lengths) {
    std::string text;
    for (cl_uint index = 0; index < count; ++index) {
        std::string_view part = lengths == nullptr || lengths[index] == 0
                                    ? std::string_view(strings[index])
                                    : std::string_view(strings[index], lengths[index]);
        // Many programs count the terminator in.
        text += part.substr(0, part.find('\0'));
    }
    return text;
}

Headers embeddedHeaders(std::span<const cl_program> headerPrograms, const char** names) {
    Headers headers;
    for (std::size_t index = 0; names != nullptr && index < headerPrograms.size(); ++index) {
        const auto header = attachmentOf<ProgramRecord>(headerPrograms[index]);
        if (header && header->text() && names[index] != nullptr) {
            headers.emplace(names[index], *header->text());
        }
    }
    return headers;
}

Builds buildsOfSource(cl_program program, const ProgramRecord& record, std::span<const cl_device_id> devices,
                      const char* options, const Headers& headers) try {
    Builds builds = record.builds();
    for (const cl::Device& device : devicesOfBuild(program, devices)) {
        builds[device()] = buildFrom({snapshotUnit(*record.text(), options, headers, device)});
    }
    return builds;
} catch (const std::exception& failure) {
    return {{nullptr, buildWithoutSource("source that could not be read: " + explainObstacle(failure))}};
}

Builds buildsOfLink(cl_program program, std::span<const cl_device_id> devices,
                    std::span<const std::shared_ptr<ProgramRecord>> inputs, const std::string& options) {
    Builds builds;
    for (const cl::Device& device : devicesOfBuild(program, devices)) {
        builds[device()] = linkedBuild(inputs, options, device());
    }
    return builds;
}

Builds buildsOfBinaries(std::span<const cl_device_id> devices, const size_t* sizes, const unsigned char** binaries) {
    Builds builds;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        auto source = recallSource({reinterpret_cast<const char*>(binaries[index]), sizes[index]});
        builds[devices[index]] =
            source ? buildFrom(std::move(*source))
                   : buildWithoutSource("a binary whose source clcheck has not seen",
                                        "if the program caches binaries, empty that cache: binaries that are built "
                                        "under 'clcheck exec' are checked in later runs too");
    }
    return builds;
}

bool answerDriverVersion(cl_device_id device, std::size_t room, void* value, std::size_t* size) {
    if (std::size_t length = 0; clGetDeviceInfo(device, CL_DRIVER_VERSION, 0, nullptr, &length) != CL_SUCCESS) {
        return false;
    }
    const std::string version = cl::Device(device, true).getInfo<CL_DRIVER_VERSION>() + driverVersionSuffix();
    if (value != nullptr) {
        if (version.size() >= room) {
            return false;
        }
        std::memcpy(value, version.c_str(), version.size() + 1);
    }
    if (size != nullptr) {
        *size = version.size() + 1;
    }
    return true;
}

void rememberBinaries(cl_program program, const ProgramRecord& record, const char* const* binaries) {
    const cl::Program wrapper(program, true);
    const auto devices = wrapper.getInfo<CL_PROGRAM_DEVICES>();
    const auto sizes = wrapper.getInfo<CL_PROGRAM_BINARY_SIZES>();
    for (std::size_t index = 0; index < std::min(devices.size(), sizes.size()); ++index) {
        const auto build = record.buildFor(devices[index]());
        if (!build->obstacle && binaries[index] != nullptr && sizes[index] != 0) {
            rememberSource({binaries[index], sizes[index]}, build->source);
        }
    }
}

}  // namespace clcheck::layer
