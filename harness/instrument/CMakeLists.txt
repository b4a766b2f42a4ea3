include(${PROJECT_SOURCE_DIR}/cmake/ClangLibraries.cmake)

set(clang_sources
    analysis/ast_queries.cpp analysis/builtins.cpp analysis/kernel_code.cpp analysis/object_table.cpp
    analysis/phases.cpp analysis/points_to.cpp analysis/uniformity.cpp analysis/value_ranges.cpp
    analysis/value_types.cpp analysis/index_polynomial.cpp analysis/ownership.cpp analysis/loop_progress.cpp
    checks/barrier_calls.cpp checks/barrier_divergence.cpp checks/conversions.cpp checks/dangling_result.cpp
    checks/division_by_zero.cpp checks/host_sign.cpp checks/image_bounds.cpp checks/misaligned.cpp
    checks/missing_return.cpp checks/out_of_bounds.cpp checks/overflow.cpp checks/race.cpp checks/signedness.cpp
    checks/suspicious.cpp checks/truncation.cpp checks/uninitialized.cpp
    frontend/compiler.cpp frontend/compiler_options.cpp frontend/flat_source.cpp frontend/link_units.cpp
    frontend/preprocess.cpp frontend/syntax_tree.cpp
    rewrite/assignments.cpp rewrite/async_copy.cpp rewrite/builtin_calls.cpp rewrite/code.cpp rewrite/declarations.cpp
    rewrite/functions.cpp rewrite/kernel_entry.cpp rewrite/memory_access.cpp rewrite/origins.cpp rewrite/places.cpp
    rewrite/pointers.cpp rewrite/program_text.cpp rewrite/rewriter.cpp rewrite/source_text.cpp rewrite/statements.cpp
    rewrite/type_names.cpp rewrite/user_calls.cpp rewrite/values.cpp
    describe_kernels.cpp instrument_kernel.cpp main.cpp)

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
