add_executable(host_stage program/access.cpp program/bindings.cpp program/endings.cpp program/failures.cpp
                          program/hidden_order.cpp program/history.cpp program/host_code.cpp
                          program/host_memory.cpp program/kernels.cpp program/lifetimes.cpp
                          program/ordering.cpp program/shared_memory.cpp program/sources.cpp program/stage.cpp
                          program/unified_memory.cpp)
clcheck_configure_target(host_stage)
target_compile_options(host_stage PRIVATE -g -O0)
target_link_libraries(host_stage PRIVATE OpenCL::OpenCL Threads::Threads)
set_source_files_properties(program/bindings.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)

clcheck_unit_tests(host_model SOURCES model_fixture.cpp order_test.cpp parts_test.cpp timeline_test.cpp
                   USES clcheck_exec)

clcheck_unit_tests(host SOURCES ../layer/exec_fixture.cpp c_programs_test.cpp scenario_test.cpp USES clcheck_exec)
target_compile_definitions(host_tests PRIVATE LAYER_HOST="$<TARGET_FILE:host_stage>" C_COMPILER="${CMAKE_C_COMPILER}"
                                              HOST_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/program/kernels.cpp")
add_dependencies(host_tests clcheck host_stage)
