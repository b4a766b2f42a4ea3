#include "driver/probes/device_traits.hpp"

#include <iterator>
#include <sstream>

#include "core/support/build_options.hpp"
#include "driver/builds/driver_build.hpp"
#include "driver/devices/drivers.hpp"
#include "driver/probes/instrumenter.hpp"
#include "driver/probes/macro_probe.hpp"

namespace clcheck {
namespace {

// A round is needed for each header whose inclusion depends on a name that no earlier file has.
constexpr int mostRounds = 32;

// Beside the extensions that the device lists: what sets up Clang's language, then what many programs test.
constexpr const char* firstQuestions =
    "__OPENCL_VERSION__ __OPENCL_C_VERSION__ __IMAGE_SUPPORT__ __NV_CL_C_VERSION "
    "__opencl_c_3d_image_writes __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices __opencl_c_device_enqueue __opencl_c_fp64 "
    "__opencl_c_generic_address_space __opencl_c_images __opencl_c_int64 __opencl_c_pipes __opencl_c_subgroups "
    "__opencl_c_program_scope_global_variables __opencl_c_read_write_images __opencl_c_work_group_collective_functions "
    "cl_khr_fp16 cl_khr_fp64 cl_khr_depth_images cl_clang_storage_class_specifiers "
    "cl_amd_fp64 __ENDIAN_LITTLE__ __FAST_RELAXED_MATH__ FP_FAST_FMA FP_FAST_FMAF __clang__ __cplusplus "
    "CL_VERSION_1_1 CL_VERSION_1_2 CL_VERSION_2_0 CL_VERSION_3_0 CL_VERSION_3_1 ";

std::set<std::string> wordsOf(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

DriverMacros firstMacros(const cl::Device& device, const std::string& buildOptions) {
    std::set<std::string> questions = wordsOf(firstQuestions + device.getInfo<CL_DEVICE_EXTENSIONS>());
    for (const BuildOption& option : splitBuildOptions(buildOptions)) {
        // The operators # and ## would be applied to the answer.
        if (option.isQuotedDefinition() && option.value.find('=') < option.value.size() &&
            (option.value.find('#') == std::string::npos || option.macroHead() == option.macroName())) {
            questions.insert("-D" + option.spelling);
        }
    }
    DriverMacros macros{.canAskDriver = true};
    askDriver(device, buildOptions, questions, macros);
    return macros;
}

/// OpenCL 2.x demands it, and 3.0 has a query for it.
bool allowsShortGroups(const cl::Device& device) {
    cl_bool isSupported = CL_FALSE;
    clGetDeviceInfo(device(), CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof isSupported, &isSupported, nullptr);
    return isSupported != CL_FALSE || device.getInfo<CL_DEVICE_VERSION>().starts_with("OpenCL 2.");
}

DeviceTraits firstTraits(const cl::Device& device, const ProgramSource& source) {
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    DeviceTraits traits{.addressBits = device.getInfo<CL_DEVICE_ADDRESS_BITS>(),
                        .largestGroup = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                        .hasLongAtomics = extensions.find("cl_khr_int64_base_atomics") != std::string::npos &&
                                          extensions.find("cl_khr_int64_extended_atomics") != std::string::npos,
                        .allowsShortGroups = allowsShortGroups(device),
                        .isCpu = isCpu(device),
                        .quirks = quirksOf(device)};
    // The drivers for CPUs pass arguments in ordinary memory, and take more than they say.
    traits.parameterBytes = traits.isCpu ? noLimit : device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>();
    for (const SourceUnit& unit : source) {
        traits.macros.push_back(firstMacros(device, unit.options));
    }
    return traits;
}

}  // namespace

SettledProgram settleMacros(const cl::Device& device, const ProgramSource& source) {
    InstrumentRequest request{.source = source, .device = firstTraits(device, source)};
    InstrumentResponse response = askInstrumenter(request);
    for (int round = 0; round < mostRounds && !response.macroQuestions.empty(); ++round) {
        for (const auto& [unit, questions] : response.macroQuestions) {
            askDriver(device, source.at(unit).options, questions, request.device.macros.at(unit));
        }
        response = askInstrumenter(request);
    }
    return {std::move(request.device), std::move(response)};
}

}  // namespace clcheck
