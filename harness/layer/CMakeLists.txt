clcheck_library(layer_parts
    SOURCES binary_sources.cpp buffer_hooks.cpp build_options.cpp byte_ranges.cpp capture_arguments.cpp capture.cpp capture_values.cpp
            capture_snapshot.cpp checked_launch.cpp deferred_launches.cpp event_hooks.cpp extension_hooks.cpp
            host_gates.cpp kernel_hooks.cpp kernel_twin.cpp launch_hooks.cpp platform_hooks.cpp program_hooks.cpp
            program_record.cpp reference_count_hooks.cpp results.cpp service_queue.cpp settings.cpp written_bytes.cpp
    USES clcheck_device clcheck_npy clcheck_session clcheck_suppress nlohmann_json::nlohmann_json Threads::Threads)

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
