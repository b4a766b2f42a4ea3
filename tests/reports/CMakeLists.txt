find_package(pugixml REQUIRED)

clcheck_library(sample_runs SOURCES debugging_runs.cpp sample_runs.cpp USES clcheck_explain clcheck_reports)

clcheck_unit_tests(reports
    SOURCES commands_test.cpp excerpt_test.cpp formats_test.cpp kind_examples_test.cpp results_test.cpp
            sarif_test.cpp terminal_test.cpp
    USES clcheck_sample_runs nlohmann_json::nlohmann_json pugixml::pugixml)
set_target_properties(reports_tests PROPERTIES UNITY_BUILD ON)

add_executable(write_sample_pages write_sample_pages.cpp)
clcheck_configure_target(write_sample_pages)
target_link_libraries(write_sample_pages PRIVATE clcheck_sample_runs)

# Debian's own Python, because that is the one its Selenium package is installed for.
add_test(NAME reports.browser
         COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/browser_test.py chromium
                 $<TARGET_FILE:write_sample_pages> $<TARGET_FILE:clcheck>)
