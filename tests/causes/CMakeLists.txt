find_package(pugixml REQUIRED)

clcheck_unit_tests(causes SOURCES grouping_test.cpp USES clcheck_reports pugixml::pugixml)
