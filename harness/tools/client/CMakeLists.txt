# What a running program loads in order to be checked: Python through ctypes, and tests in C++ by linking.
add_library(clcheck-client SHARED c_interface.cpp session_client.cpp watched_tests.cpp)
clcheck_configure_target(clcheck-client)
target_link_libraries(clcheck-client PRIVATE clcheck_public clcheck_support nlohmann_json::nlohmann_json)
target_link_options(clcheck-client PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,defs)
set_target_properties(clcheck-client PROPERTIES
    EXPORT_NAME client
    LIBRARY_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR}
    INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness/include>;$<INSTALL_INTERFACE:include>"
)
add_library(clcheck::client ALIAS clcheck-client)
add_dependencies(clcheck-client clcheck)

add_library(clcheck_gtest_listener INTERFACE)
add_library(clcheck::gtest_listener ALIAS clcheck_gtest_listener)
set_target_properties(clcheck_gtest_listener PROPERTIES EXPORT_NAME gtest_listener)
target_link_libraries(clcheck_gtest_listener INTERFACE clcheck-client clcheck-heap)
target_compile_features(clcheck_gtest_listener INTERFACE cxx_std_17)
target_sources(clcheck_gtest_listener INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/gtest_listener.cpp>
                                                $<INSTALL_INTERFACE:share/clcheck/gtest_listener.cpp>)
