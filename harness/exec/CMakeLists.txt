# What `clcheck exec` and the layer inside the program share.
clcheck_library(session SOURCES activity.cpp host/host_log.cpp kernel_log.cpp launch_filter.cpp layer_health.cpp session.cpp
                USES clcheck_reports)

clcheck_library(exec SOURCES activity_watch.cpp child_environment.cpp child_process.cpp failed_work.cpp gather.cpp
                             loader_substitution.cpp program_keeper.cpp program_verdict.cpp source_names.cpp
                             host/embedded_source.cpp host/host_run.cpp host/own_code.cpp host/program_places.cpp
                             host/symbolizer.cpp
                USES clcheck_host clcheck_session clcheck_suppress dw OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_definitions(clcheck_exec PRIVATE CLCHECK_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
