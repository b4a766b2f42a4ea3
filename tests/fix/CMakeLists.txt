clcheck_unit_tests(fix
    SOURCES ../cli/project.cpp batch_search_test.cpp command_test.cpp guesses_test.cpp justification_test.cpp
            patch_test.cpp variations_test.cpp
    USES clcheck_fix clcheck_reports)
add_dependencies(fix_tests clcheck)
