clcheck_unit_tests(compare SOURCES comparison_test.cpp half_test.cpp  reference_test.cpp
                                   python_reference_test.cpp unwritten_test.cpp
                   USES clcheck_references)
