include(${PROJECT_SOURCE_DIR}/cmake/ClangLibraries.cmake)

file(GLOB clang_sources CONFIGURE_DEPENDS *.cpp analysis/*.cpp checks/*.cpp checks/*/*.cpp facts/*.cpp
     frontend/*.cpp observe/*.cpp rewrite/*.cpp slice/*.cpp)
list(FILTER clang_sources EXCLUDE REGEX "/main[.]cpp$")
clcheck_library(instrumenter SOURCES ${clang_sources} USES clcheck_core clcheck_clang)

add_executable(clcheck-instrument main.cpp)
clcheck_configure_target(clcheck-instrument)
target_link_libraries(clcheck-instrument PRIVATE clcheck_instrumenter Threads::Threads)
set_target_properties(clcheck-instrument PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR})

# Clang's headers take far longer to compile than this code does.
option(CLCHECK_INCREMENTAL_INSTRUMENTER "Compile the instrumenter file by file, for working on it" OFF)
if(CLCHECK_INCREMENTAL_INSTRUMENTER)
    target_precompile_headers(clcheck_instrumenter PRIVATE clang.hpp)
    target_compile_options(clcheck_instrumenter PRIVATE -O0)
else()
    set_target_properties(clcheck_instrumenter PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(clcheck_instrumenter PRIVATE -O1)
endif()

clcheck_embed(clcheck_instrumenter openclBaseHeader ${CLCHECK_OPENCL_BASE_HEADER})
clcheck_embed(clcheck_instrumenter intelSubGroupsHeader frontend/intel_subgroups.h)
# Each file of the runtime is embedded under its name: race_cell.h as `raceCellRuntime`.
file(GLOB runtime_files CONFIGURE_DEPENDS ../runtime/*.cl ../runtime/*.h)
foreach(file IN LISTS runtime_files)
    get_filename_component(symbol ${file} NAME_WE)
    while(symbol MATCHES "_([a-z])")
        string(TOUPPER ${CMAKE_MATCH_1} capital)
        string(REPLACE ${CMAKE_MATCH_0} ${capital} symbol ${symbol})
    endwhile()
    clcheck_embed(clcheck_instrumenter ${symbol}Runtime ${file})
endforeach()

clcheck_library(edits SOURCES edits/*.cpp USES clcheck_instrumenter)
set_target_properties(clcheck_edits PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# As for the instrumenter, optimising Clang's headers takes longer than it could ever save.
target_compile_options(clcheck_edits PRIVATE -O0)
clcheck_embed(clcheck_edits guardRuntime edits/guards.cl)
target_link_libraries(clcheck-instrument PRIVATE clcheck_edits)
