find_package(CLI11 REQUIRED)

add_executable(clcheck
    case_options.cpp
    command.cpp
    devices_command.cpp
    exec_command.cpp
    explain_command.cpp
    explore_command.cpp
    fix_command.cpp
    init_command.cpp
    main.cpp
    progress_line.cpp
    report_command.cpp
    run_command.cpp
    shared_options.cpp
    trace_command.cpp
)
clcheck_configure_target(clcheck)
target_link_libraries(clcheck PRIVATE
    CLI11::CLI11
    clcheck_device_list
    clcheck_exec
    clcheck_fix
    clcheck_model
    clcheck_reports
    clcheck_runner
)
set_target_properties(clcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLCHECK_BIN_DIR})
target_compile_definitions(clcheck PRIVATE CLCHECK_VERSION="${PROJECT_VERSION}")
add_dependencies(clcheck clcheck-heap clcheck-layer clcheck-loader-alias)
