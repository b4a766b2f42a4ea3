clcheck_library(driver SOURCES builds/*.cpp commands/*.cpp devices/*.cpp probes/*.cpp USES clcheck_core OpenCL::OpenCL)
add_dependencies(clcheck_driver clcheck-instrument)

add_executable(clcheck-build builder/main.cpp)
clcheck_configure_target(clcheck-build)
target_link_libraries(clcheck-build PRIVATE clcheck_driver)
set_target_properties(clcheck-build PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR})
