clcheck_library(layer_parts
    SOURCES results.cpp settings.cpp
            capture/capture.cpp capture/capture_arguments.cpp capture/capture_folder.cpp capture/capture_memory.cpp
            capture/capture_range.cpp capture/capture_snapshot.cpp capture/capture_values.cpp
            hooks/buffer_hooks.cpp hooks/build_callback.cpp hooks/callback_hooks.cpp hooks/destructor_hooks.cpp
            hooks/event_hooks.cpp hooks/extension_hooks.cpp hooks/kernel_hooks.cpp hooks/launch_hooks.cpp
            hooks/platform_hooks.cpp hooks/program_hooks.cpp hooks/reference_count_hooks.cpp
            launch/checked_launch.cpp launch/deferred_launches.cpp launch/host_gates.cpp launch/kernel_twin.cpp
            launch/service_queue.cpp
            model/call_stack.cpp model/launch_witness.cpp model/loaded_modules.cpp model/process_memory.cpp
            model/python_frames.cpp model/sanitizer_heap.cpp model/shared_model.cpp
            objects/binary_sources.cpp objects/byte_ranges.cpp objects/program_record.cpp objects/written_bytes.cpp
            shared/addressed_launch.cpp shared/allocations.cpp
            verify/argument_copies.cpp verify/result_comparison.cpp verify/verification_plan.cpp
            verify/verified_launch.cpp
    USES clcheck_compare clcheck_device clcheck_host clcheck_npy clcheck_session clcheck_suppress elf
         nlohmann_json::nlohmann_json Threads::Threads)

# What feeds the model of the host program.
clcheck_library(layer_host_hooks
    SOURCES host/call.cpp host/device_command_hooks.cpp host/driver_facts.cpp host/kernel_hooks.cpp
            host/mapping_hooks.cpp host/memory_hooks.cpp host/object_hooks.cpp host/program_hooks.cpp
            host/query_hooks.cpp host/shared_memory_hooks.cpp host/touches.cpp host/transfer_hooks.cpp
            host/shared_blocks.cpp host/unified_memory_hooks.cpp host/wait_hooks.cpp
    USES clcheck_layer_parts)

add_library(clcheck-layer MODULE entry.cpp)
clcheck_configure_target(clcheck-layer)
target_link_libraries(clcheck-layer PRIVATE clcheck_layer_host_hooks)
# Nothing of ours may clash with the program's symbols, and callbacks into the layer can come after a dlclose.
target_link_options(clcheck-layer PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:-z,defs LINKER:-z,nodelete)

# An empty library with the soname libOpenCL.so. Once preloaded it answers dlopen("libOpenCL.so"), and passes
# look-ups on to the libOpenCL.so.1 that was preloaded before it.
add_library(clcheck-loader-alias MODULE loader_alias.c)
target_link_libraries(clcheck-loader-alias PRIVATE OpenCL::OpenCL)
target_link_options(clcheck-loader-alias PRIVATE LINKER:-soname,libOpenCL.so LINKER:--no-as-needed)

set_target_properties(clcheck-layer clcheck-loader-alias PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR})
