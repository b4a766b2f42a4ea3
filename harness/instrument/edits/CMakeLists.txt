file(GLOB edit_sources CONFIGURE_DEPENDS *.cpp)
clcheck_library(edits SOURCES ${edit_sources} USES clcheck_fix_protocol clcheck_instrumenter)
set_target_properties(clcheck_edits PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# As for the instrumenter, optimising Clang's headers takes longer than it could ever save.
target_compile_options(clcheck_edits PRIVATE -O0)
clcheck_embed(clcheck_edits guardRuntime guards.cl)
target_link_libraries(clcheck-instrument PRIVATE clcheck_edits)
