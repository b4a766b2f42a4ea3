clcheck_unit_tests(runner
    SOURCES build_log_test.cpp disagreement_test.cpp host_types_test.cpp trial_plan_test.cpp verdict_test.cpp
            worker_test.cpp
    USES clcheck_run)
