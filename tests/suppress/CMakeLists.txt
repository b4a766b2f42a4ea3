clcheck_unit_tests(suppress SOURCES accepted_findings_test.cpp silence_test.cpp suppression_file_test.cpp
                   USES clcheck_reports)
