clcheck_library(protocol SOURCES encoding.cpp USES clcheck_model)
target_link_libraries(clcheck_protocol PRIVATE nlohmann_json::nlohmann_json)
