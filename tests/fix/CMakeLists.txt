clcheck_unit_tests(fix
    SOURCES ../cli/project.cpp batch_search_test.cpp command_test.cpp guesses_test.cpp justification_test.cpp
            patch_test.cpp variations_test.cpp
    USES clcheck_fix clcheck_reports)
add_dependencies(fix_tests clcheck)

clcheck_unit_tests(fix_program
    SOURCES ../cli/project.cpp call_edits_test.cpp host_edit_test.cpp program_test.cpp
    USES clcheck_fix_program)
target_compile_definitions(fix_program_tests PRIVATE MISTAKEN_HOST="${CMAKE_CURRENT_SOURCE_DIR}/mistaken_host.c"
                           COMPILE_HOST="'${CMAKE_C_COMPILER}' -I '${PROJECT_SOURCE_DIR}/harness/include'")
add_dependencies(fix_program_tests clcheck)
