// Records what each program is built from. The program objects themselves stay the plain ones.

#include <mutex>
#include <span>

#include "device/describe.hpp"
#include "layer/hooks/build_callback.hpp"
#include "layer/hooks/hooks.hpp"
#include "layer/objects/binary_sources.hpp"
#include "layer/objects/program_record.hpp"
#include "layer/settings.hpp"
#include "support/build_options.hpp"

namespace clcheck::layer {
namespace {

using Headers = std::map<std::string, std::string>;

template <typename Item>
std::span<const Item> listOf(const Item* items, cl_uint count) {
    return {items, items == nullptr ? 0 : count};
}

std::string joinStrings(cl_uint count, const char** strings, const size_t* lengths) {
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

Headers embeddedHeaders(std::span<const cl_program> headerPrograms, const char** names) {
    Headers headers;
    for (std::size_t index = 0; names != nullptr && index < headerPrograms.size(); ++index) {
        const auto header = programs().find(headerPrograms[index]);
        if (header && header->text() && names[index] != nullptr) {
            headers.emplace(names[index], *header->text());
        }
    }
    return headers;
}

/// The build is recorded first, because its callback may launch kernels.
template <typename Start>
cl_int recordBuild(cl_program program, std::span<const cl_device_id> devices, const char* options,
                   const Headers& headers, const Start& start) {
    const auto record = programs().find(program);
    if (!record || !record->text()) {
        return start();
    }
    const Builds earlier = record->builds();
    Builds builds = earlier;
    try {
        for (const cl::Device& device : devicesOfBuild(program, devices)) {
            builds[device()] = buildFrom({snapshotUnit(*record->text(), options, headers, device)});
        }
    } catch (const std::exception& failure) {
        builds = {{nullptr, buildWithoutSource("source that could not be read: " + explainObstacle(failure))}};
    }
    record->setBuilds(builds);
    const cl_int status = start();
    if (status != CL_SUCCESS) {
        record->setBuilds(earlier);
    }
    return status;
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

std::shared_ptr<const Build> linkedBuild(std::span<const cl_program> inputs, const std::string& options,
                                         cl_device_id device) {
    ProgramSource units;
    for (cl_program input : inputs) {
        const auto record = programs().find(input);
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

/// The callback can get the new program before clLinkProgram returns it, or after. Whichever is first records it.
class Link {
public:
    Link(std::span<const cl_device_id> devices, std::span<const cl_program> inputs, const char* options)
        : devices_(devices.begin(), devices.end()),
          inputs_(inputs.begin(), inputs.end()),
          options_(options == nullptr ? "" : options) {}

    void record(cl_program program) {
        if (program == nullptr) {
            return;
        }
        std::call_once(recorded_, [&] {
            Builds builds;
            for (const cl::Device& device : devicesOfBuild(program, devices_)) {
                builds[device()] = linkedBuild(inputs_, options_, device());
            }
            programs().add(program, std::make_shared<ProgramRecord>(std::move(builds)));
        });
    }

private:
    std::vector<cl_device_id> devices_;
    std::vector<cl_program> inputs_;
    std::string options_;
    std::once_flag recorded_;
};

void recordBinaries(cl_program program, std::span<const cl_device_id> devices, const size_t* sizes,
                    const unsigned char** binaries) {
    Builds builds;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        auto source = recallSource({reinterpret_cast<const char*>(binaries[index]), sizes[index]});
        builds[devices[index]] =
            source ? buildFrom(std::move(*source))
                   : buildWithoutSource("a binary whose source clcheck has not seen",
                                        "if the program caches binaries, empty that cache: binaries that are built "
                                        "under 'clcheck exec' are checked in later runs too");
    }
    programs().add(program, std::make_shared<ProgramRecord>(std::move(builds)));
}

void rememberBinaries(cl_program program, const char* const* binaries) {
    const auto record = programs().find(program);
    const cl::Program wrapper(program, true);
    const auto devices = wrapper.getInfo<CL_PROGRAM_DEVICES>();
    const auto sizes = wrapper.getInfo<CL_PROGRAM_BINARY_SIZES>();
    for (std::size_t index = 0; record && index < std::min(devices.size(), sizes.size()); ++index) {
        const auto build = record->buildFor(devices[index]());
        if (!build->obstacle && binaries[index] != nullptr && sizes[index] != 0) {
            rememberSource({binaries[index], sizes[index]}, build->source);
        }
    }
}

void recordWithoutSource(cl_program program, const std::string& origin) {
    programs().add(program, std::make_shared<ProgramRecord>(Builds{{nullptr, buildWithoutSource(origin)}}));
}

void hookProgramLifetimes(Dispatch& table) {
    after<&Dispatch::clCreateProgramWithSource>(
        table, [](cl_program program, cl_context, cl_uint count, const char** strings, const size_t* lengths, cl_int*) {
            programs().add(program, std::make_shared<ProgramRecord>(joinStrings(count, strings, lengths)));
        });
    after<&Dispatch::clCreateProgramWithBinary>(
        table, [](cl_program program, cl_context, cl_uint count, const cl_device_id* devices, const size_t* sizes,
                  const unsigned char** binaries,
                  auto...) { recordBinaries(program, listOf(devices, count), sizes, binaries); });
    after<&Dispatch::clCreateProgramWithIL>(
        table, [](cl_program program, auto...) { recordWithoutSource(program, "SPIR-V"); });
    after<&Dispatch::clCreateProgramWithBuiltInKernels>(
        table, [](cl_program program, auto...) { recordWithoutSource(program, "the device's built-in kernels"); });
    after<&Dispatch::clRetainProgram>(table, [](cl_program program) { programs().retain(program); });
    before<&Dispatch::clReleaseProgram>(table, [](cl_program program) { programs().release(program); });
}

}  // namespace

void hookPrograms(Dispatch& table) {
    hookProgramLifetimes(table);
    intercept<&Dispatch::clBuildProgram>(table, [](auto next, cl_program program, cl_uint count,
                                                   const cl_device_id* devices, const char* options, auto... callback) {
        const BuildCallback relay = relayed({callback...});
        return recordBuild(program, listOf(devices, count), options, {},
                           [&] { return next(program, count, devices, options, relay.notify, relay.data); });
    });
    intercept<&Dispatch::clCompileProgram>(
        table, [](auto next, cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                  cl_uint headerCount, const cl_program* headers, const char** names, auto... callback) {
            const BuildCallback relay = relayed({callback...});
            return recordBuild(program, listOf(devices, count), options,
                               embeddedHeaders(listOf(headers, headerCount), names), [&] {
                                   return next(program, count, devices, options, headerCount, headers, names,
                                               relay.notify, relay.data);
                               });
        });
    intercept<&Dispatch::clLinkProgram>(
        table, [](auto next, cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                  cl_uint inputCount, const cl_program* inputs, auto notify, void* data, cl_int* status) {
            const auto link = std::make_shared<Link>(listOf(devices, count), listOf(inputs, inputCount), options);
            const BuildCallback relay = relayed({notify, data}, [link](cl_program program) { link->record(program); });
            cl_program program =
                next(context, count, devices, options, inputCount, inputs, relay.notify, relay.data, status);
            contained([&] { link->record(program); });
            return program;
        });
    after<&Dispatch::clGetProgramInfo>(table,
                                       [](cl_program program, cl_program_info query, size_t, void* value, size_t*) {
                                           if (query == CL_PROGRAM_BINARIES && value != nullptr) {
                                               rememberBinaries(program, static_cast<const char* const*>(value));
                                           }
                                       });
}

}  // namespace clcheck::layer
