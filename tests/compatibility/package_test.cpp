#include "../cli/project.hpp"

namespace clcheck {
namespace {

using InstalledPackage = Project;

TEST_F(InstalledPackage, ServesProjectsThatAskForThisReleaseOrAnEarlierOne) {
    const std::string cmake = "'" CMAKE_PROGRAM "'";
    const ProcessResult installed = shell(cmake + " --install '" CLCHECK_BUILD_DIR "' --prefix \"$PWD/prefix\"");
    ASSERT_EQ(installed.status, 0) << installed.errors;
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES NONE)
foreach(version IN ITEMS 0.1 0.1.0 0.2 0.3 1)
    find_package(clcheck ${version} QUIET NO_DEFAULT_PATH PATHS "${PROJECT_SOURCE_DIR}/prefix")
    if(clcheck_FOUND AND TARGET clcheck::clcheck AND TARGET clcheck::gtest AND COMMAND clcheck_add_cases)
        list(APPEND served ${version})
    endif()
endforeach()
file(WRITE ${PROJECT_SOURCE_DIR}/served "${served}"))");
    const ProcessResult configured = shell(cmake + " -G Ninja -S . -B build");
    ASSERT_EQ(configured.status, 0) << configured.errors;
    EXPECT_EQ(read("served"), "0.1;0.1.0;0.2");
    EXPECT_EQ(shell("prefix/bin/clcheck --version").output, "clcheck 0.2.0\n");
    // Test programs that were linked against 0.1 load it by this name.
    EXPECT_EQ(shell("test -e prefix/lib/clcheck/libclcheck-gtest.so.0.1").status, 0);
}

}  // namespace
}  // namespace clcheck
