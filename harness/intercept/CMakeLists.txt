add_subdirectory(heap)

# Only OpenCL's headers are used here, so that all of it can be tested without a driver.
clcheck_library(host SOURCES failures/*.cpp model/*.cpp rules/*.cpp USES clcheck_refusals)

clcheck_library(session SOURCES session/*.cpp USES clcheck_recording)

file(GLOB parts CONFIGURE_DEPENDS capture/*.cpp journal/*.cpp objects/*.cpp process/*.cpp shared/*.cpp layer/*.cpp)
list(FILTER parts EXCLUDE REGEX "/entry[.]cpp$")
file(GLOB hooks CONFIGURE_DEPENDS callbacks/*.cpp hooks/*.cpp launch/*.cpp)
file(GLOB edits CONFIGURE_DEPENDS edits/*.cpp)
file(GLOB lineage CONFIGURE_DEPENDS lineage/*.cpp non_finite/*.cpp)
clcheck_library(layer_parts SOURCES ${parts} ${hooks} ${edits} ${lineage}
                USES clcheck_case_writer clcheck_checked clcheck_compare clcheck_host clcheck_session clcheck_suppress
                     elf)
# The layer reads <clcheck/expect.h> too, which must not make every program one with expectations.
target_compile_definitions(clcheck_layer_parts PUBLIC CLCHECK_EXPECT_UNANNOUNCED)
# In pieces, which compile side by side.
set_target_properties(clcheck_layer_parts PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${parts} PROPERTIES UNITY_GROUP parts)
set_source_files_properties(${hooks} PROPERTIES UNITY_GROUP hooks)
set_source_files_properties(${lineage} PROPERTIES UNITY_GROUP lineage)
set_source_files_properties(${edits} PROPERTIES UNITY_GROUP edits)

add_library(clcheck-layer MODULE layer/entry.cpp)
clcheck_configure_target(clcheck-layer)
target_link_libraries(clcheck-layer PRIVATE clcheck_layer_parts)
# Nothing of ours may clash with the program's symbols, and callbacks into the layer can come after a dlclose.
target_link_options(clcheck-layer PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map
                    LINKER:-z,defs LINKER:-z,nodelete)

# An empty library with the soname libOpenCL.so. Once preloaded it answers dlopen("libOpenCL.so"), and passes
# look-ups on to the libOpenCL.so.1 that was preloaded before it.
add_library(clcheck-loader-alias MODULE layer/loader_alias.c)
target_link_libraries(clcheck-loader-alias PRIVATE OpenCL::OpenCL)
target_link_options(clcheck-loader-alias PRIVATE LINKER:-soname,libOpenCL.so LINKER:--no-as-needed)

set_target_properties(clcheck-layer clcheck-loader-alias PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR})
