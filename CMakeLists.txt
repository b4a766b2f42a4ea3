cmake_minimum_required(VERSION 3.22)
project(clcheck VERSION 0.2.0 DESCRIPTION "Finds the cause of wrong OpenCL kernel output" LANGUAGES C CXX)

include(cmake/BuildSettings.cmake)

find_package(Boost REQUIRED CONFIG)
find_package(cereal REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

add_subdirectory(harness)
add_subdirectory(python)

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
