# It needs no driver, so that cases can be read without one.
clcheck_library(recording SOURCES recording/*.cpp USES clcheck_core)
target_include_directories(clcheck_recording SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})

clcheck_library(proof SOURCES proof/*.cpp USES clcheck_core)
clcheck_library(checked SOURCES checked/*.cpp USES clcheck_driver clcheck_faults clcheck_proof)
add_dependencies(clcheck_checked clcheck-build)
clcheck_library(engine SOURCES examine/*.cpp non_finite/*.cpp replay/*.cpp rounding/*.cpp trace/*.cpp
                USES clcheck_checked clcheck_explain clcheck_recording clcheck_refusals clcheck_suppress clcheck_trace)
clcheck_library(study SOURCES study/*.cpp USES clcheck_driver clcheck_faults clcheck_proof clcheck_recording)
clcheck_library(survey SOURCES survey/*.cpp USES clcheck_engine clcheck_suspects)
