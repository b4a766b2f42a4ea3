clcheck_library(heap_tracking SOURCES block_table.cpp glibc_chunk.cpp tracking.cpp)

# `exec` preloads it, and the GoogleTest listener links it.
add_library(clcheck-heap SHARED allocator.cpp)
clcheck_configure_target(clcheck-heap)
target_link_libraries(clcheck-heap PRIVATE clcheck_heap_tracking ${CMAKE_DL_LIBS})
target_link_options(clcheck-heap PRIVATE LINKER:--as-needed LINKER:-z,now)
set_target_properties(clcheck-heap PROPERTIES EXPORT_NAME heap LIBRARY_OUTPUT_DIRECTORY ${CLCHECK_PRIVATE_DIR}
                                              INTERFACE_INCLUDE_DIRECTORIES "")

foreach(target clcheck_heap_tracking clcheck-heap)
    # Every allocation of the program comes through here, also in a build for debugging clcheck.
    target_compile_options(${target} PRIVATE -O2 -foptimize-sibling-calls -fno-builtin -fno-exceptions)
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()
