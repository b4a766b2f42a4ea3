add_library(clcheck-heap MODULE allocator.cpp block_table.cpp)
clcheck_configure_target(clcheck-heap)
# Every allocation of the program comes through here, also in a build for debugging clcheck.
target_compile_options(clcheck-heap PRIVATE -O2 -fno-builtin -fno-exceptions)
target_link_libraries(clcheck-heap PRIVATE ${CMAKE_DL_LIBS})
target_link_options(clcheck-heap PRIVATE LINKER:--as-needed LINKER:-z,now)
set_target_properties(clcheck-heap PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                              LIBRARY_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR})
