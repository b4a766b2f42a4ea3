clcheck_library(device_list SOURCES device_list.cpp driver_failures.cpp
                USES clcheck_support OpenCL::OpenCL ${CMAKE_DL_LIBS})

clcheck_library(device
                SOURCES addressed_memory.cpp background_build.cpp build_timer.cpp call_probe.cpp checked_kernel.cpp
                        checked_launch.cpp checked_program.cpp describe.cpp device_traits.cpp driver_build.cpp
                        fill.cpp footprints.cpp group_size.cpp hidden_arguments.cpp instrumenter.cpp launch.cpp
                        launch_fit.cpp launch_shape.cpp line_coverage.cpp macro_probe.cpp memory_views.cpp own_wait.cpp
                        program_cache.cpp program_state.cpp scratch_pool.cpp stand_ins.cpp tier_policy.cpp tuning.cpp
                USES clcheck_faults clcheck_protocol OpenCL::OpenCL)
add_dependencies(clcheck_device clcheck-build clcheck-instrument)

add_executable(clcheck-build builder/main.cpp driver_build.cpp)
clcheck_configure_target(clcheck-build)
target_link_libraries(clcheck-build PRIVATE clcheck_device_list Threads::Threads)
set_target_properties(clcheck-build PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR})
