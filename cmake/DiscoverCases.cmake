# The half of clcheck_add_cases that runs inside ctest.
function(clcheck_discover_cases program path prefix options properties min_score)
    clcheck_add_listed_tests("" run)
    if(NOT min_score STREQUAL "")
        clcheck_add_listed_tests(.mutate mutate "--min-score=${min_score}")
    endif()
endfunction()

# A test for each variant that the command lists. The other variables are those of the caller.
function(clcheck_add_listed_tests suffix)
    execute_process(COMMAND "${program}" ${ARGN} --list ${options} "${path}"
                    OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET)
    if(NOT status EQUAL 0)
        # The same command as a test fails with the reason, where stopping here would take the project's other tests too.
        get_filename_component(name "${path}" NAME)
        set(name "${prefix}${name}.cannot_be_listed${suffix}")
        add_test("${name}" "${program}" ${ARGN} --list ${options} "${path}")
        set_tests_properties("${name}" PROPERTIES LABELS clcheck ${properties})
        return()
    endif()
    string(REGEX MATCHALL "[^\n]+" lines "${listing}")
    foreach(line IN LISTS lines)
        string(REGEX MATCH "^([^\t]+)\t([^\t]+)\t(.+)$" line "${line}")
        set(name "${prefix}${CMAKE_MATCH_2}.${CMAKE_MATCH_3}${suffix}")
        add_test("${name}" "${program}" ${ARGN} "${CMAKE_MATCH_1}" "--variant=${CMAKE_MATCH_3}" ${options})
        set_tests_properties("${name}" PROPERTIES LABELS clcheck ${properties})
    endforeach()
endfunction()
