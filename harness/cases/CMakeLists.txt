find_package(PNG REQUIRED)

# Apart, so that the layer brings no more libraries into the user's program than it needs.
clcheck_library(case_writer SOURCES write/*.cpp USES clcheck_recording)
target_link_libraries(clcheck_case_writer PRIVATE tomlplusplus::tomlplusplus)

clcheck_library(cases SOURCES data/*.cpp read/*.cpp USES clcheck_case_writer)
target_link_libraries(clcheck_cases PRIVATE PNG::PNG tomlplusplus::tomlplusplus)

clcheck_library(references SOURCES references/*.cpp references/python/*.cpp USES clcheck_cases clcheck_compare)
clcheck_embed(clcheck_references pythonReferenceScript references/python/run_reference.py)
