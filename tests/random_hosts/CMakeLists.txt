add_executable(random_host program/commands.cpp program/faults.cpp program/main.cpp program/schedule.cpp
                           program/worker.cpp)
clcheck_configure_target(random_host)
target_compile_options(random_host PRIVATE -O0)
target_compile_definitions(random_host PRIVATE RANDOM_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/program/kernels.cl")
target_link_libraries(random_host PRIVATE OpenCL::OpenCL Threads::Threads)
set_target_properties(random_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLCHECK_BIN_DIR} UNITY_BUILD ON)

clcheck_unit_tests(random_hosts SOURCES ../layer/exec_fixture.cpp random_hosts_test.cpp USES clcheck_reports)
target_compile_definitions(random_hosts_tests PRIVATE LAYER_HOST="$<TARGET_FILE:random_host>"
                                                      HOST_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/program/kernels.cl")
add_dependencies(random_hosts_tests clcheck random_host)
