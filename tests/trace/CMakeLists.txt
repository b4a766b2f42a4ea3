clcheck_unit_tests(trace
    SOURCES ../cli/project.cpp coverage_test.cpp host_evaluation.cpp mismatch_test.cpp property_test.cpp
            trace_test.cpp
    USES clcheck_reports)
add_dependencies(trace_tests clcheck)
