include(${PROJECT_SOURCE_DIR}/cmake/ClangLibraries.cmake)

file(GLOB clang_sources CONFIGURE_DEPENDS *.cpp analysis/*.cpp checks/*.cpp frontend/*.cpp rewrite/*.cpp)

add_executable(clcheck-instrument ${clang_sources})
clcheck_configure_target(clcheck-instrument)
target_link_libraries(clcheck-instrument PRIVATE clcheck_protocol clcheck_clang Threads::Threads)
set_target_properties(clcheck-instrument PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR})

# Clang's headers take far longer to compile than this code does.
option(CLCHECK_INCREMENTAL_INSTRUMENTER "Compile the instrumenter file by file, for working on it" OFF)
if(CLCHECK_INCREMENTAL_INSTRUMENTER)
    target_precompile_headers(clcheck-instrument PRIVATE clang.hpp)
    target_compile_options(clcheck-instrument PRIVATE -O0)
else()
    set_target_properties(clcheck-instrument PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(clcheck-instrument PRIVATE -O1)
endif()

clcheck_embed(clcheck-instrument openclBaseHeader ${CLCHECK_OPENCL_BASE_HEADER})
clcheck_embed(clcheck-instrument layoutRuntime ../runtime/layout.h)
clcheck_embed(clcheck-instrument stateRuntime ../runtime/state.cl)
clcheck_embed(clcheck-instrument arithmeticRuntime ../runtime/arithmetic.cl)
clcheck_embed(clcheck-instrument writtenMapRuntime ../runtime/written_map.cl)
clcheck_embed(clcheck-instrument misalignedRuntime ../runtime/misaligned.cl)
clcheck_embed(clcheck-instrument raceRuntime ../runtime/race.cl)
clcheck_embed(clcheck-instrument barrierRuntime ../runtime/barrier.cl)
clcheck_embed(clcheck-instrument escapedPointersRuntime ../runtime/escaped_pointers.cl)
