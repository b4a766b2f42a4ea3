#include "driver/probes/typical_traits.hpp"

#include "core/support/build_options.hpp"

namespace clcheck {

DeviceTraits typicalTraits(const ProgramSource& source) {
    DeviceTraits traits;
    for (const SourceUnit& unit : source) {
        auto& macros = traits.macros.emplace_back().defined;
        for (const char* name :
             {"__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__", "__opencl_c_images", "__opencl_c_int64", "__opencl_c_fp64",
              "cl_khr_fp16", "cl_khr_fp64", "cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
              "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
              "cl_khr_local_int32_extended_atomics", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}) {
            macros[name] = "1";
        }
        // As in "-cl-std=CL3.1".
        const std::string option = languageOption(unit.options);
        const bool isLater = option.size() == 13 && option[10] >= '2' && option[10] <= '9';
        macros["__OPENCL_VERSION__"] = macros["__OPENCL_C_VERSION__"] =
            isLater ? std::string{option[10], option[12], '0'} : "120";
    }
    return traits;
}

}  // namespace clcheck
