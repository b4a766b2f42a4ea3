find_package(CLI11 REQUIRED)

add_executable(clcheck
    command.cpp
    devices_command.cpp
    explain_command.cpp
    main.cpp
    report_command.cpp
    shared_options.cpp
)
clcheck_configure_target(clcheck)
target_link_libraries(clcheck PRIVATE
    CLI11::CLI11
    clcheck_device_list
    clcheck_model
    clcheck_reports
)
set_target_properties(clcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLCHECK_BIN_DIR})
target_compile_definitions(clcheck PRIVATE CLCHECK_VERSION="${PROJECT_VERSION}")
