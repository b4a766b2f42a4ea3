clcheck_unit_tests(cli
    SOURCES case_features_test.cpp causes_test.cpp explore_test.cpp failure_test.cpp own_failure_test.cpp
            devices_test.cpp pipeline_test.cpp program_variables_test.cpp
            project.cpp python_reference_test.cpp run_test.cpp suppressions_test.cpp unwritten_copy_test.cpp
    USES clcheck_cases clcheck_driver clcheck_reports)
add_dependencies(cli_tests clcheck)
