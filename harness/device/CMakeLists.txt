clcheck_library(device_list SOURCES device_list.cpp USES clcheck_support OpenCL::OpenCL)
