#include "device/device_traits.hpp"

#include <fmt/core.h>

#include <cstring>
#include <iterator>
#include <sstream>

#include "support/build_options.hpp"
#include "support/cache.hpp"

namespace clcheck {
namespace {

constexpr std::int64_t undefinedMacro = INT32_MIN;

// Beside the extensions that the device lists.
constexpr const char* probedMacros =
    "__OPENCL_VERSION__ __OPENCL_C_VERSION__ __ENDIAN_LITTLE__ __IMAGE_SUPPORT__ __EMBEDDED_PROFILE__ FP_FAST_FMA "
    "FP_FAST_FMAF __opencl_c_3d_image_writes __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
    "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices __opencl_c_device_enqueue __opencl_c_fp64 "
    "__opencl_c_generic_address_space __opencl_c_images __opencl_c_int64 __opencl_c_pipes __opencl_c_subgroups "
    "__opencl_c_program_scope_global_variables __opencl_c_read_write_images __opencl_c_work_group_collective_functions "
    "cl_khr_fp16 cl_khr_fp64 cl_khr_depth_images cl_clang_storage_class_specifiers __clang__ __x86_64__ __aarch64__ "
    "__NV_CL_C_VERSION __AMD__ __AMDGCN__ __CPU__ __GPU__ __APPLE__ __SPIR__ ";

std::vector<std::string> wordsOf(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

std::string probeSource(const std::vector<std::string>& names) {
    std::string source = "__kernel void probe(__global int *values) {\n";
    for (std::size_t index = 0; index < names.size(); ++index) {
        source += fmt::format("#ifdef {0}\nvalues[{1}] = {0} + 0;\n#endif\n", names[index], index);
    }
    return source + "}\n";
}

std::string runProbe(const cl::Device& device, const std::string& source, std::size_t count,
                     const std::string& option) {
    const cl::Context context(device);
    const cl::Program program(context, source);
    try {
        program.build(device, ("-w " + option).c_str());
    } catch (const cl::Error&) {
        // The user's own build reports a version that the driver refuses.
        program.build(device, "-w");
    }
    std::vector<cl_int> values(count, undefinedMacro);
    const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(cl_int), values.data());
    cl::Kernel kernel(program, "probe");
    kernel.setArg(0, buffer);
    const cl::CommandQueue queue(context, device);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    std::string bytes(count * sizeof(cl_int), '\0');
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    return bytes;
}

std::map<std::string, std::int64_t> macrosOf(const cl::Device& device, const std::string& option) {
    const auto names = wordsOf(probedMacros + device.getInfo<CL_DEVICE_EXTENSIONS>());
    const std::string source = probeSource(names);
    const std::string key = device.getInfo<CL_DEVICE_NAME>() + device.getInfo<CL_DEVICE_VERSION>() +
                            device.getInfo<CL_DRIVER_VERSION>() + option + source;
    std::string bytes = readCached(CacheTopic::Devices, key).value_or("");
    if (bytes.empty()) {
        bytes = runProbe(device, source, names.size(), option);
        writeCached(CacheTopic::Devices, key, bytes);
    }
    std::map<std::string, std::int64_t> macros;
    for (std::size_t index = 0; index < names.size(); ++index) {
        cl_int value = 0;
        std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
        if (value != undefinedMacro) {
            macros[names[index]] = value;
        }
    }
    return macros;
}

}  // namespace

DeviceTraits traitsOf(const cl::Device& device, const std::string& buildOptions) {
    const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
    const bool isPocl =
        cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language";
    return {.macros = macrosOf(device, languageOption(buildOptions)),
            .addressBits = device.getInfo<CL_DEVICE_ADDRESS_BITS>(),
            .hasLongAtomics = extensions.find("cl_khr_int64_base_atomics") != std::string::npos &&
                              extensions.find("cl_khr_int64_extended_atomics") != std::string::npos,
            .runsGroupsSerially = isPocl && (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0};
}

DeviceTraits typicalTraits(const std::string& buildOptions) {
    DeviceTraits traits;
    for (const std::string& name :
         wordsOf("__ENDIAN_LITTLE__ __IMAGE_SUPPORT__ __opencl_c_images __opencl_c_int64 __opencl_c_fp64 cl_khr_fp16 "
                 "cl_khr_fp64 "
                 "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
                 "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
                 "cl_khr_int64_extended_atomics")) {
        traits.macros[name] = 1;
    }
    const std::map<std::string, std::int64_t> laterVersions{{"-cl-std=CL2.0", 200}, {"-cl-std=CL3.0", 300}};
    const auto later = laterVersions.find(languageOption(buildOptions));
    traits.macros["__OPENCL_VERSION__"] = traits.macros["__OPENCL_C_VERSION__"] =
        later == laterVersions.end() ? 120 : later->second;
    return traits;
}

}  // namespace clcheck
