# A project that tests its kernel with clcheck in both ways: case files, and GoogleTest.
cmake_minimum_required(VERSION 3.22)
project(smoothing LANGUAGES CXX)

set(CLCHECK_GIT_URL "" CACHE STRING "Build clcheck from this repository instead of using an installed one")
set(CLCHECK_GIT_TAG main CACHE STRING "The branch, tag or commit to build")

if(CLCHECK_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(clcheck GIT_REPOSITORY ${CLCHECK_GIT_URL} GIT_TAG ${CLCHECK_GIT_TAG})
    FetchContent_MakeAvailable(clcheck)
else()
    find_package(clcheck 0.1 REQUIRED)
endif()

enable_testing()
clcheck_add_cases(cases)

find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(smooth_test smooth_test.cpp)
target_link_libraries(smooth_test PRIVATE clcheck::gtest GTest::gtest_main)
gtest_discover_tests(smooth_test)
