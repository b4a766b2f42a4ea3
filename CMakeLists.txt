cmake_minimum_required(VERSION 3.22)
project(clcheck VERSION 0.1.0 DESCRIPTION "Finds the cause of wrong OpenCL kernel output" LANGUAGES C CXX)

include(cmake/BuildSettings.cmake)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(harness/support)
add_subdirectory(harness/model)
add_subdirectory(harness/protocol)
add_subdirectory(harness/instrument)
add_subdirectory(harness/faults)
add_subdirectory(harness/include)
add_subdirectory(harness/compare)
add_subdirectory(harness/explain)
add_subdirectory(reports)
add_subdirectory(harness/suppress)
add_subdirectory(harness/case)
add_subdirectory(harness/device)
add_subdirectory(harness/runner)
add_subdirectory(harness/cli)
add_subdirectory(harness/test_api)

# With these, FetchContent gives a project what find_package does.
add_executable(clcheck::clcheck ALIAS clcheck)
include(cmake/AddCases.cmake)

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Packaging.cmake)
endif()

if(CLCHECK_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(benchmarks)
endif()
