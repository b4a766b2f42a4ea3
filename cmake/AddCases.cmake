#[[
clcheck_add_cases(PATH [PREFIX text] [MIN_MUTATION_SCORE percent] [OPTIONS option...] [PROPERTIES name value...])

Adds a ctest test, PREFIXcase.variant, for each variant of each case under PATH. OPTIONS go to `clcheck run` and
PROPERTIES to each test. ctest looks for the cases whenever it starts, so a new one needs no new configuration.
With MIN_MUTATION_SCORE, each variant without `expect` also gets PREFIXcase.variant.mutate, which runs `clcheck mutate`.
]]
function(clcheck_add_cases path)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PREFIX;MIN_MUTATION_SCORE" "OPTIONS;PROPERTIES")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "clcheck_add_cases takes one path, then PREFIX, MIN_MUTATION_SCORE, OPTIONS or "
                            "PROPERTIES; got: ${arg_UNPARSED_ARGUMENTS}")
    endif()
    if("MIN_MUTATION_SCORE" IN_LIST arg_KEYWORDS_MISSING_VALUES OR (DEFINED arg_MIN_MUTATION_SCORE AND
       NOT arg_MIN_MUTATION_SCORE MATCHES "^(100|[0-9]?[0-9]([.][0-9]+)?)$"))
        message(FATAL_ERROR "clcheck_add_cases: MIN_MUTATION_SCORE takes a number from 0 to 100")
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
                       [==[${arg_OPTIONS}]==] [==[${arg_PROPERTIES}]==] [==[${arg_MIN_MUTATION_SCORE}]==])
")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()
