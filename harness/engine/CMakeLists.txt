clcheck_library(checked SOURCES checked/*.cpp USES clcheck_driver clcheck_faults)
add_dependencies(clcheck_checked clcheck-build)
clcheck_library(engine SOURCES examine/*.cpp replay/*.cpp trace/*.cpp
                USES clcheck_checked clcheck_explain clcheck_suppress clcheck_trace clcheck_cases clcheck_host clcheck_reports clcheck_references)
