# Only OpenCL's headers are used here, so that all of it can be tested without a driver.
clcheck_library(host
    SOURCES call_site.cpp checker.cpp checker_history.cpp checker_host_memory.cpp checker_launches.cpp
            failures/builds.cpp failures/creations.cpp failures/diagnosis.cpp failures/handles.cpp
            failures/launches.cpp failures/status_codes.cpp failures/transfers.cpp
            model/clock.cpp model/host_blocks.cpp model/memory.cpp model/objects.cpp model/region.cpp model/timeline.cpp
            rules/access_rules.cpp rules/history.cpp rules/host_memory_rules.cpp rules/lifetime_rules.cpp
            rules/ordering_rules.cpp rules/wording.cpp
    USES clcheck_model)
target_include_directories(clcheck_host SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
