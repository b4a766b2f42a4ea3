clcheck_library(causes SOURCES causes.cpp consequences.cpp old_findings.cpp same_mistake.cpp USES clcheck_model)
