#[[
clcheck_add_cases(PATH [PREFIX text] [OPTIONS option...] [PROPERTIES name value...])

Adds a ctest test, PREFIXcase.variant, for each variant of each case under PATH. OPTIONS go to `clcheck run` and
PROPERTIES to each test. ctest looks for the cases whenever it starts, so a new one needs no new configuration.
]]
function(clcheck_add_cases path)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX" "OPTIONS;PROPERTIES")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "clcheck_add_cases takes one path, then PREFIX, OPTIONS or PROPERTIES; "
                            "got: ${arg_UNPARSED_ARGUMENTS}")
    endif()
    get_filename_component(path "${path}" ABSOLUTE)
    if(NOT EXISTS "${path}")
        message(FATAL_ERROR "clcheck_add_cases: ${path} does not exist")
    endif()
    string(MD5 id "${ARGV}")
    set(script "${CMAKE_CURRENT_BINARY_DIR}/clcheck_cases_${id}.cmake")
    file(GENERATE OUTPUT "${script}" CONTENT "\
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/DiscoverCases.cmake]==])
clcheck_discover_cases([==[$<TARGET_FILE:clcheck::clcheck>]==] [==[${path}]==] [==[${arg_PREFIX}]==]
                       [==[${arg_OPTIONS}]==] [==[${arg_PROPERTIES}]==])
")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()
