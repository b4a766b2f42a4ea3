clcheck_unit_tests(cli
    SOURCES case_features_test.cpp causes_test.cpp explore_test.cpp fuzzing_test.cpp failure_test.cpp own_failure_test.cpp
            case_writer_test.cpp copies_test.cpp devices_test.cpp kernel_reference_test.cpp pipeline_test.cpp
            init_test.cpp non_finite_test.cpp program_variables_test.cpp
            project.cpp python_reference_test.cpp run_test.cpp suppressions_test.cpp tolerance_test.cpp
            unwritten_copy_test.cpp
    USES clcheck_case_writer clcheck_cases clcheck_driver clcheck_reports)
add_dependencies(cli_tests clcheck)
# The others name GoogleMock's `Field`, which would clash with that of the headers that this one includes.
set_source_files_properties(case_writer_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
