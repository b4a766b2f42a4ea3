# Shared, so that it can find the installation from inside a user's program and brings no dependencies into their link.
add_library(clcheck_gtest SHARED kernel_test.cpp struct_sizes.cpp test_case_file.cpp test_case_folder.cpp
            ../../driver/probes/instrumenter.cpp ../../driver/probes/typical_traits.cpp)
add_library(clcheck::gtest ALIAS clcheck_gtest)
clcheck_configure_target(clcheck_gtest)
target_link_libraries(clcheck_gtest PRIVATE clcheck_cases clcheck_references clcheck_compare clcheck_reports)
target_link_options(clcheck_gtest PRIVATE -Wl,--exclude-libs,ALL -Wl,--no-undefined)
target_compile_features(clcheck_gtest INTERFACE cxx_std_17)
set_target_properties(clcheck_gtest PROPERTIES
    EXPORT_NAME gtest
    OUTPUT_NAME clcheck-gtest
    # The release that last changed its binary interface, so that programs which were linked since then still start.
    SOVERSION 0.1
    LIBRARY_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR}
    # This replaces the private folders, whose names could shadow a user's own headers.
    INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness/include>;$<INSTALL_INTERFACE:include>"
)
add_dependencies(clcheck_gtest clcheck)
