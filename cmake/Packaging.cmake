# The folders are fixed, not GNUInstallDirs', because clcheck finds its parts by this layout wherever it is moved.
install(TARGETS clcheck EXPORT clcheckTargets DESTINATION bin)
install(TARGETS clcheck-client clcheck-heap clcheck_gtest clcheck_gtest_listener EXPORT clcheckTargets
        DESTINATION lib/clcheck)
install(TARGETS clcheck-build clcheck-instrument clcheck-layer clcheck-loader-alias DESTINATION lib/clcheck)
install(FILES harness/tools/client/gtest_listener.cpp DESTINATION share/clcheck)
install(DIRECTORY harness/include/clcheck DESTINATION include)
install(DIRECTORY docs examples cases hosts kernels reference DESTINATION share/doc/clcheck
        PATTERN __pycache__ EXCLUDE PATTERN .pytest_cache EXCLUDE)
install(FILES README.md DESTINATION share/doc/clcheck)

# Debian's folder for all versions of Python. pytest finds the plugin by the metadata beside the package.
set(python_folder lib/python3/dist-packages)
install(DIRECTORY python/clcheck DESTINATION ${python_folder} PATTERN __pycache__ EXCLUDE)
configure_file(python/METADATA.in METADATA @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/METADATA python/entry_points.txt
        DESTINATION ${python_folder}/clcheck-${PROJECT_VERSION}.dist-info)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(clcheckConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT clcheckTargets NAMESPACE clcheck:: DESTINATION lib/cmake/clcheck)
install(FILES cmake/AddCases.cmake cmake/DiscoverCases.cmake cmake/clcheckConfig.cmake
              ${PROJECT_BINARY_DIR}/clcheckConfigVersion.cmake
        DESTINATION lib/cmake/clcheck)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clcheck project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
clcheck runs an OpenCL kernel on a real device with checks for memory faults,
races and arithmetic, compares its output with a scalar C++ reference, and
names each fault at its source line.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What no binary links to: the compiler for references, and the one loader that is known to honour layers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | c++-compiler, ocl-icd-libopencl1 (>= 2.3.0)")
# A GPU's driver is often installed from outside the package system.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, libgtest-dev, python3-numpy, python3-pytest")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/prerm)
include(CPack)
