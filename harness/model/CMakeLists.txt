clcheck_library(model SOURCES element_type.cpp finding_kind.cpp USES clcheck_support)
