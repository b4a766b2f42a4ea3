# Defines the target clcheck_clang and CLCHECK_OPENCL_BASE_HEADER. LLVM's own CMake package insists on every tool
# and static library being installed, so the two shared libraries are looked up directly.
set(CLCHECK_CLANG_VERSION "" CACHE STRING "Major version of Clang's libraries; by default the oldest from 15 up")

set(clang_versions 15 16 17 18 19)
if(CLCHECK_CLANG_VERSION)
    set(clang_versions ${CLCHECK_CLANG_VERSION})
endif()

foreach(version IN LISTS clang_versions)
    set(root /usr/lib/llvm-${version})
    file(GLOB base_headers ${root}/lib/clang/*/include/opencl-c-base.h)
    if(base_headers AND EXISTS ${root}/include/clang/AST/Expr.h AND EXISTS ${root}/lib/libclang-cpp.so
       AND EXISTS ${root}/lib/libLLVM.so)
        list(GET base_headers 0 CLCHECK_OPENCL_BASE_HEADER)
        add_library(clcheck_clang INTERFACE IMPORTED GLOBAL)
        target_include_directories(clcheck_clang INTERFACE ${root}/include)
        target_link_libraries(clcheck_clang INTERFACE ${root}/lib/libclang-cpp.so ${root}/lib/libLLVM.so)
        message(STATUS "Using Clang ${version}'s libraries")
        return()
    endif()
endforeach()

message(FATAL_ERROR "Clang's libraries were not found. Install libclang-N-dev, libclang-cppN-dev and llvm-N-dev, "
                    "where N is one of: ${clang_versions}")
