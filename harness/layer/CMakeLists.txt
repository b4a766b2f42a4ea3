clcheck_library(layer_parts
    SOURCES results.cpp settings.cpp
            capture/capture.cpp capture/capture_arguments.cpp capture/capture_snapshot.cpp capture/capture_values.cpp
            hooks/buffer_hooks.cpp hooks/build_callback.cpp hooks/callback_hooks.cpp hooks/destructor_hooks.cpp
            hooks/event_hooks.cpp hooks/extension_hooks.cpp hooks/kernel_hooks.cpp hooks/launch_hooks.cpp
            hooks/platform_hooks.cpp hooks/program_hooks.cpp hooks/reference_count_hooks.cpp
            launch/checked_launch.cpp launch/deferred_launches.cpp launch/host_gates.cpp launch/kernel_twin.cpp
            launch/service_queue.cpp
            objects/binary_sources.cpp objects/byte_ranges.cpp objects/program_record.cpp objects/written_bytes.cpp
            verify/argument_copies.cpp verify/result_comparison.cpp verify/verification_plan.cpp
            verify/verified_launch.cpp
    USES clcheck_compare clcheck_device clcheck_npy clcheck_session clcheck_suppress nlohmann_json::nlohmann_json
         Threads::Threads)

add_library(clcheck-layer MODULE entry.cpp)
clcheck_configure_target(clcheck-layer)
target_link_libraries(clcheck-layer PRIVATE clcheck_layer_parts)
# Nothing of ours may clash with the program's symbols, and callbacks into the layer can come after a dlclose.
target_link_options(clcheck-layer PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:-z,defs LINKER:-z,nodelete)

# An empty library with the soname libOpenCL.so. Once preloaded it answers dlopen("libOpenCL.so"), and passes
# look-ups on to the libOpenCL.so.1 that was preloaded before it.
add_library(clcheck-loader-alias MODULE loader_alias.c)
target_link_libraries(clcheck-loader-alias PRIVATE OpenCL::OpenCL)
target_link_options(clcheck-loader-alias PRIVATE LINKER:-soname,libOpenCL.so LINKER:--no-as-needed)

set_target_properties(clcheck-layer clcheck-loader-alias PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR})
