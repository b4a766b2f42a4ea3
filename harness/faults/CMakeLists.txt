clcheck_library(faults
    SOURCES fault_findings.cpp fault_log.cpp image_messages.cpp memory_messages.cpp race_messages.cpp
            unwritten_findings.cpp value_messages.cpp
    USES clcheck_model)
