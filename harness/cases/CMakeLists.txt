find_package(PNG REQUIRED)

clcheck_library(cases SOURCES data/*.cpp read/*.cpp USES clcheck_core)
target_link_libraries(clcheck_cases PRIVATE PNG::PNG tomlplusplus::tomlplusplus)

clcheck_library(references SOURCES references/*.cpp references/python/*.cpp USES clcheck_cases clcheck_compare clcheck_reports)
clcheck_embed(clcheck_references pythonReferenceScript references/python/run_reference.py)
