set(host_kernels HOST_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/host/kernels.cl")

add_executable(layer_host host/addressed_scenarios.cpp
                          host/api_scenarios.cpp host/callback_scenarios.cpp host/memory_scenarios.cpp
                          host/process_scenarios.cpp host/program_scenarios.cpp host/result_scenarios.cpp host/rig.cpp
                          host/shortcut_scenarios.cpp)
clcheck_configure_target(layer_host)
target_compile_options(layer_host PRIVATE -O0)
target_compile_definitions(layer_host PRIVATE ${host_kernels})
target_link_libraries(layer_host PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

clcheck_unit_tests(layer SOURCES addressed_memory_test.cpp
                                 callback_test.cpp capture_test.cpp command_test.cpp exec_fixture.cpp
                                 invisibility_test.cpp own_failure_test.cpp parts_test.cpp plain_result_test.cpp
                                 real_programs_test.cpp recorder_test.cpp shortcut_test.cpp waiting_test.cpp
                   USES clcheck_engine clcheck_exec clcheck_layer_parts)
target_compile_definitions(layer_tests PRIVATE ${host_kernels} LAYER_HOST="$<TARGET_FILE:layer_host>")
add_dependencies(layer_tests clcheck layer_host)
