clcheck_unit_tests(checks SOURCES barrier_test.cpp causes_test.cpp
                           driver_fit_test.cpp expression_property_test.cpp forms_test.cpp hoisted_checks_test.cpp
                           image_test.cpp index_kernel.cpp index_kernel_test.cpp kernel_file.cpp
                           launch_fit_test.cpp launch_test.cpp
                           long_expression_test.cpp random_kernel.cpp random_kernel_test.cpp
                           random_values.cpp same_kernel_test.cpp short_group_test.cpp shortcut_oracle.cpp
                           standard_launch.cpp test_kernel.cpp tier_test.cpp verify_test.cpp
                   USES clcheck_checked clcheck_driver clcheck_reports)
