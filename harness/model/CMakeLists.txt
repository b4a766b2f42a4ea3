clcheck_library(model
    SOURCES array_values.cpp check_set.cpp element_type.cpp finding.cpp finding_kind.cpp grid.cpp rule.cpp selector.cpp
    USES clcheck_public clcheck_support)
