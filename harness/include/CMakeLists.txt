# References are compiled against the headers beside the program, so the build tree needs them too.
foreach(header expect.h gtest.hpp kernel_test.hpp reference.hpp types.hpp view.hpp watched_tests.hpp)
    configure_file(clcheck/${header} ${PROJECT_BINARY_DIR}/include/clcheck/${header} COPYONLY)
endforeach()
file(MAKE_DIRECTORY ${CLCHECK_PRIVATE_DIR})

add_library(clcheck_public INTERFACE)
target_include_directories(clcheck_public INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
