find_package(CLI11 REQUIRED)

clcheck_library(init SOURCES init/*.cpp init/*/*.cpp USES clcheck_cases clcheck_driver)
clcheck_library(run SOURCES explore/*.cpp run/*.cpp USES clcheck_engine clcheck_references clcheck_reports)
clcheck_library(fix SOURCES fix/*.cpp fix/*/*.cpp USES clcheck_run)
clcheck_library(mutate SOURCES mutate/*.cpp USES clcheck_fix)
clcheck_library(expect SOURCES expect/*.cpp USES clcheck_case_writer clcheck_engine clcheck_reports clcheck_session)
clcheck_library(exec SOURCES exec/*.cpp exec/host_types/*.cpp exec/places/*.cpp
                USES clcheck_expect clcheck_host dw OpenCL::OpenCL)
target_compile_definitions(clcheck_exec PRIVATE CLCHECK_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
clcheck_library(attach SOURCES attach/*.cpp USES clcheck_exec nlohmann_json::nlohmann_json)
clcheck_library(why SOURCES why/*.cpp USES clcheck_exec clcheck_survey)
clcheck_library(call_edits SOURCES fix_program/calls/*.cpp USES clcheck_exec clcheck_fix)
clcheck_library(fix_program SOURCES fix_program/*.cpp USES clcheck_call_edits clcheck_why)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(clcheck ${commands})
clcheck_configure_target(clcheck)
target_link_libraries(clcheck PRIVATE CLI11::CLI11 clcheck_attach clcheck_exec clcheck_fix_program clcheck_init
                      clcheck_mutate clcheck_why)
set_target_properties(clcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLCHECK_BIN_DIR})
target_compile_definitions(clcheck PRIVATE CLCHECK_VERSION="${PROJECT_VERSION}")
add_dependencies(clcheck clcheck-heap clcheck-layer clcheck-loader-alias)

add_subdirectory(client)
add_subdirectory(test_api)
