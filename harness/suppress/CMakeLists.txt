find_package(tomlplusplus REQUIRED)
clcheck_library(suppress SOURCES ignore_comment.cpp silence.cpp suppression_file.cpp
                USES clcheck_model tomlplusplus::tomlplusplus)
