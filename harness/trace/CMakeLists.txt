clcheck_library(trace
    SOURCES element_trace.cpp history.cpp lost_digits.cpp recording.cpp step_text.cpp storing_lines.cpp
            suspect_lines.cpp work_item_trace.cpp
    USES clcheck_model)
