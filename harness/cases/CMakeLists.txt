find_package(PNG REQUIRED)

clcheck_library(toml_values SOURCES write/toml_values.cpp USES clcheck_recording)
target_link_libraries(clcheck_toml_values PRIVATE tomlplusplus::tomlplusplus)

# Apart, so that the layer brings no more libraries into the user's program than it needs.
clcheck_library(case_writer SOURCES write/buffer_entry.cpp write/case_writer.cpp write/infer/*.cpp write/writ*.cpp
                USES clcheck_study clcheck_toml_values)

clcheck_library(cases SOURCES data/*.cpp read/*.cpp USES clcheck_toml_values)
target_link_libraries(clcheck_cases PRIVATE PNG::PNG tomlplusplus::tomlplusplus)

clcheck_library(references SOURCES references/*.cpp references/python/*.cpp USES clcheck_cases clcheck_compare)
clcheck_embed(clcheck_references pythonReferenceScript references/python/run_reference.py)
