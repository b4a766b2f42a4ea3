clcheck_library(device_list SOURCES device_list.cpp USES clcheck_support OpenCL::OpenCL)

clcheck_library(device
                SOURCES checked_kernel.cpp checked_launch.cpp launch_fit.cpp footprints.cpp checked_program.cpp describe.cpp device_traits.cpp
                        instrumenter.cpp launch.cpp launch_shape.cpp line_coverage.cpp macro_probe.cpp memory_views.cpp own_wait.cpp
                        program_cache.cpp scratch_pool.cpp
                USES clcheck_faults clcheck_protocol OpenCL::OpenCL)
add_dependencies(clcheck_device clcheck-instrument)
