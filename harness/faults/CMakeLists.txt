clcheck_library(faults
    SOURCES addressed_messages.cpp
            fault_findings.cpp fault_log.cpp image_messages.cpp memory_messages.cpp race_messages.cpp
            unwritten_findings.cpp value_messages.cpp
            advice/address_space_advice.cpp advice/bounds_advice.cpp advice/divergence_advice.cpp advice/race_advice.cpp
            advice/relate_findings.cpp advice/source_queries.cpp advice/type_advice.cpp advice/unwritten_advice.cpp
    USES clcheck_model)
