// Programs and their builds.

#include "device/describe.hpp"
#include "exec/session.hpp"
#include "host/failures/builds.hpp"
#include "host/failures/creations.hpp"
#include "layer/host/driver_facts.hpp"
#include "layer/host/observe.hpp"
#include "layer/objects/program_record.hpp"

namespace clcheck::layer {
namespace {

void setProgram(const void* handle, const host::Program& program) {
    const Model model;
    if (const auto& object = model.objects().find(handle, host::ObjectType::Program); object && object->isAlive()) {
        object->details = program;
    }
}

void followProgram(Call& call, bool isBuilt) {
    call.onSuccess = [isBuilt](void* program) { setProgram(program, {.isBuilt = isBuilt}); };
}

/// The driver's log, and Clang's opinion if the program is one piece of source.
void readBuild(cl_program handle, host::BuildFacts& facts, host::Diagnosis& diagnosis) {
    const cl::Program program(handle, true);
    for (const cl::Device& device : program.getInfo<CL_PROGRAM_DEVICES>()) {
        if (facts.log.find_first_not_of(" \n") != std::string::npos) {
            return;
        }
        facts.log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
        const auto record = programs().find(handle);
        if (record && record->text() && diagnosis.status() == CL_BUILD_PROGRAM_FAILURE) {
            const SourceUnit unit{.path = std::filesystem::current_path() / placeholderName(*record->text()),
                                  .text = *record->text(),
                                  .options = facts.options};
            ProgramDescription description = describeProgram({unit}, device);
            facts.errors = std::move(description.buildErrors);
            diagnosis.sources = std::move(description.files);
        }
    }
}

/// `built` is null for a link, whose program is the call's result.
void explainBuild(Call& call, cl_program built, const char* options, bool hasCallback, const void* userData) {
    call.onFailure = [=, site = call.site()](host::Diagnosis& diagnosis, void* linked) {
        cl_program program = built != nullptr ? built : static_cast<cl_program>(linked);
        host::BuildFacts facts{.options = options == nullptr ? "" : options};
        diagnoseCallback(diagnosis, hasCallback, userData);
        if (isLive(program, host::ObjectType::Program)) {
            facts.hasKernels = !hasCallback && Model().objects().find(program)->children != 0;
            if (!facts.hasKernels) {
                setProgram(program, {.failedBuild = site});
            }
            contained([&] { readBuild(program, facts, diagnosis); });
        }
        diagnoseBuild(diagnosis, facts);
    };
}

/// The callback comes at a time of the driver's choosing, so the program counts as held for good.
void lendToCallback(const void* program) {
    const Model model;
    if (const auto& object = model.objects().find(program); object && object->isAlive() && !object->isLent) {
        model.objects().holdForCallback(object);
    }
}

void followBuild(Call& call, cl_program program, const char* options, bool hasCallback, const void* userData,
                 bool isExecutable) {
    if (hasCallback) {
        lendToCallback(program);
    }
    call.onSuccess = [=](void*) { setProgram(program, {.isBuilt = isExecutable}); };
    explainBuild(call, program, options, hasCallback, userData);
}

void observeBuilds(Dispatch& table) {
    observe<CLCHECK_ENTRY(clBuildProgram)>(
        table, [](Call& call, cl_program program, auto, auto, const char* options, auto notify, void* data) {
            followBuild(call, program, options, notify != nullptr, data, true);
        });
    observe<CLCHECK_ENTRY(clCompileProgram)>(
        table, [](Call& call, cl_program program, auto, auto, const char* options, auto, auto, auto, auto notify,
                  void* data) { followBuild(call, program, options, notify != nullptr, data, false); });
    observe<CLCHECK_ENTRY(clLinkProgram)>(
        table, [](Call& call, auto, auto, auto, const char* options, auto, auto, auto notify, void* data, auto) {
            // The callback may retain or release the program before the call has returned it.
            if (notify != nullptr) {
                Model().objects().forgetTheDead();
            }
            call.onSuccess = [hasCallback = notify != nullptr](void* program) {
                setProgram(program, {.isBuilt = true});
                if (hasCallback) {
                    const Model model;
                    model.objects().forget(host::ObjectPointer(model.objects().find(program)));
                }
            };
            explainBuild(call, nullptr, options, notify != nullptr, data);
        });
}

}  // namespace

void observePrograms(Dispatch& table) {
    observe<CLCHECK_ENTRY(clCreateProgramWithSource)>(
        table, [](Call& call, auto, cl_uint count, auto strings, auto...) {
            followProgram(call, false);
            call.onFailure = [=](host::Diagnosis& diagnosis, void*) { diagnoseSources(diagnosis, count, strings); };
        });
    observe<CLCHECK_ENTRY(clCreateProgramWithBinary)>(
        table, [](Call& call, auto, cl_uint count, auto, const size_t* sizes, auto binaries, auto...) {
            followProgram(call, false);
            call.onFailure = [=](host::Diagnosis& diagnosis, void*) {
                diagnoseBinaries(diagnosis, count, sizes, binaries);
            };
        });
    observe<CLCHECK_ENTRY(clCreateProgramWithIL)>(table, [](Call& call, auto...) { followProgram(call, false); });
    observe<CLCHECK_ENTRY(clCreateProgramWithBuiltInKernels)>(table,
                                                              [](Call& call, auto...) { followProgram(call, true); });
    observe<CLCHECK_ENTRY(clSetProgramSpecializationConstant)>(table);
    observe<CLCHECK_ENTRY(clSetProgramReleaseCallback)>(table);
    observeBuilds(table);
}

}  // namespace clcheck::layer
