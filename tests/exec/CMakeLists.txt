clcheck_unit_tests(exec SOURCES ../layer/exec_fixture.cpp allocations_test.cpp arguments_test.cpp causes_test.cpp
                   host_types_test.cpp non_finite_test.cpp program_verdict_test.cpp unseen_effects_test.cpp USES clcheck_exec)
# The tests build their own programs, with the flags of a user.
target_compile_definitions(exec_tests PRIVATE C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}"
                                              LAYER_HOST="" HOST_KERNELS="")
add_dependencies(exec_tests clcheck)
