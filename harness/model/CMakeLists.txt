clcheck_library(model SOURCES array_values.cpp element_type.cpp finding_kind.cpp grid.cpp
                USES clcheck_public clcheck_support)
