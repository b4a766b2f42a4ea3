clcheck_unit_tests(checks SOURCES expression_property_test.cpp launch_test.cpp same_kernel_test.cpp test_kernel.cpp
                           verify_test.cpp
                   USES clcheck_device clcheck_device_list)
