// An edited source is built beside the program's own. A cache of binaries therefore never gets an edit, and does not
// hide one as long as its binaries' sources are known.

#include "intercept/edits/substitutes.hpp"

#include <cstring>

#include "driver/builds/driver_build.hpp"
#include "intercept/objects/binary_sources.hpp"
#include "intercept/objects/program_builds.hpp"

namespace clcheck::layer {
namespace {

struct EditedProgram {
    std::optional<fix::SeenSource> source;
    bool isFromBinary = false;
    BuiltProgram built;
};

EditedProgram editedProgram(cl_program program) {
    const std::lock_guard lock(editing().mutex);
    return processWide<std::map<cl_program, EditedProgram>>()[program];
}

cl_program setEditedProgram(cl_program program, EditedProgram edited) {
    const std::lock_guard lock(editing().mutex);
    processWide<std::map<cl_program, EditedProgram>>()[program] = std::move(edited);
    return program;
}

/// Null when the driver refuses it.
cl_program buildSubstitute(const fix::Substitute& substitute, const cl::Context& context, const cl::Device& device,
                           std::span<const cl_device_id> devices) try {
    if (!editing().plan.table.empty() && !editing().plan.checks) {
        // Hundreds of runs load this one, which is far quicker from a binary.
        const OwnCalls own(true);
        const DriverBuild build{device, substitute.text, substitute.options};
        cl::Program program = build.load(context);
        if (!build.hasBinary()) {
            build.saveBinary(program);
        }
        return std::exchange(program(), nullptr);
    }
    const Dispatch& below = editing().below;
    const char* text = substitute.text.c_str();
    cl_program program = below.clCreateProgramWithSource(context(), 1, &text, nullptr, nullptr);
    const cl_int status = below.clBuildProgram(program, static_cast<cl_uint>(devices.size()), devices.data(),
                                               substitute.options.c_str(), nullptr, nullptr);
    return status == CL_SUCCESS ? program : nullptr;
} catch (const std::exception&) {
    return nullptr;
}

/// False when the substitute does not build.
bool followEditedBuild(cl_program program, std::span<const cl_device_id> devices, const char* options) {
    EditedProgram edited = editedProgram(program);
    if (!edited.source) {
        return true;
    }
    const std::string site = siteOfCall();
    const OwnCalls own(true);
    const auto context = cl::Program(program, true).getInfo<CL_PROGRAM_CONTEXT>();
    const cl::Device device = devices.empty() ? cl::Program(program, true).getInfo<CL_PROGRAM_DEVICES>().at(0)
                                              : cl::Device(devices.front(), true);
    if (!edited.isFromBinary) {
        edited.source->options = options == nullptr ? "" : options;
    }
    edited.source->folder = std::filesystem::current_path();
    edited.source->device = device.getInfo<CL_DEVICE_NAME>();
    edited.built = {edited.source->key()};
    editedFields(
        {.kind = CallKind::Build, .site = site, .sourceKey = edited.built.sourceKey, .source = *edited.source});
    const auto& substitutes = editing().plan.substitutes;
    const auto substitute = substitutes.find(edited.built.sourceKey);
    if (substitute != substitutes.end()) {
        const OwnCalls theProgramsCalls(false);
        edited.built.substitute = buildSubstitute(substitute->second, context, device, devices);
    }
    setEditedProgram(program, edited);
    return substitute == substitutes.end() || edited.built.substitute != nullptr;
}

void rememberPlainBinaries(cl_program program, const char* const* binaries) {
    if (const EditedProgram edited = editedProgram(program); edited.source && !edited.built.sourceKey.empty()) {
        const OwnCalls own(true);
        ProgramRecord record(edited.source->text);
        record.setBuilds(buildsOfSource(program, record, {}, edited.source->options.c_str(), {}));
        rememberBinaries(program, record, binaries);
    }
}

/// Without the checks, the program's cache of binaries must still be the one that it has under `exec`.
void shareCacheWithChecks(Dispatch& table) {
    editEntry<&Dispatch::clGetDeviceInfo>(
        table, [](auto next, cl_device_id device, cl_uint query, size_t room, void* value, size_t* size) {
            bool isAnswered = false;
            if (query == CL_DRIVER_VERSION) {
                const OwnCalls own(true);
                contained([&] { isAnswered = answerDriverVersion(device, room, value, size); });
            }
            return isAnswered ? CL_SUCCESS : next(device, query, room, value, size);
        });
    editEntry<&Dispatch::clGetProgramInfo>(
        table, [](auto next, cl_program program, cl_uint query, size_t room, void* value, size_t* size) {
            const cl_int status = next(program, query, room, value, size);
            if (status == CL_SUCCESS && query == CL_PROGRAM_BINARIES && value != nullptr) {
                contained([&] { rememberPlainBinaries(program, static_cast<const char* const*>(value)); });
            }
            return status;
        });
}

}  // namespace

BuiltProgram builtProgram(cl_program program) {
    const std::lock_guard lock(editing().mutex);
    return processWide<std::map<cl_program, EditedProgram>>()[program].built;
}

void editPrograms(Dispatch& table) {
    editEntry<&Dispatch::clCreateProgramWithSource>(table, [](auto next, cl_context context, cl_uint count,
                                                              auto strings, auto lengths, cl_int* status) {
        cl_program program = next(context, count, strings, lengths, status);
        return program == nullptr ? program
                                  : setEditedProgram(program, {fix::SeenSource{joinSource(count, strings, lengths)}});
    });
    editEntry<&Dispatch::clCreateProgramWithBinary>(
        table, [](auto next, cl_context context, cl_uint count, auto devices, auto sizes, auto binaries, auto... rest) {
            cl_program program = next(context, count, devices, sizes, binaries, rest...);
            const auto units =
                program == nullptr ? std::nullopt : recallSource({reinterpret_cast<const char*>(*binaries), *sizes});
            EditedProgram edited{.isFromBinary = true};
            if (units && units->size() == 1) {
                edited.source = {units->front().text, units->front().options};
            }
            return setEditedProgram(program, edited);
        });
    const auto withoutSource = [](auto next, auto... arguments) { return setEditedProgram(next(arguments...), {}); };
    editEntry<&Dispatch::clCreateProgramWithIL>(table, withoutSource);
    editEntry<&Dispatch::clCreateProgramWithBuiltInKernels>(table, withoutSource);
    editEntry<&Dispatch::clLinkProgram>(table, withoutSource);
    editEntry<&Dispatch::clBuildProgram>(
        table, [](auto next, cl_program program, cl_uint count, auto devices, const char* options, auto... callback) {
            bool builds = true;
            contained([&] { builds = followEditedBuild(program, {devices, devices == nullptr ? 0 : count}, options); });
            return builds ? next(program, count, devices, options, callback...) : CL_BUILD_PROGRAM_FAILURE;
        });
    if (!editing().plan.checks) {
        shareCacheWithChecks(table);
    }
}

}  // namespace clcheck::layer
