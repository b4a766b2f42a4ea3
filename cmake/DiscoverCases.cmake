# The half of clcheck_add_cases that runs inside ctest.
function(clcheck_discover_cases program path prefix options properties)
    execute_process(COMMAND "${program}" run --list ${options} "${path}"
                    OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET)
    if(NOT status EQUAL 0)
        # The same command as a test fails with the reason, where stopping here would take the project's other tests too.
        get_filename_component(name "${path}" NAME)
        add_test("${prefix}${name}.cannot_be_listed" "${program}" run --list ${options} "${path}")
        set_tests_properties("${prefix}${name}.cannot_be_listed" PROPERTIES LABELS clcheck ${properties})
        return()
    endif()
    string(REGEX MATCHALL "[^\n]+" lines "${listing}")
    foreach(line IN LISTS lines)
        string(REGEX MATCH "^([^\t]+)\t([^\t]+)\t(.+)$" line "${line}")
        set(name "${prefix}${CMAKE_MATCH_2}.${CMAKE_MATCH_3}")
        add_test("${name}" "${program}" run "${CMAKE_MATCH_1}" "--variant=${CMAKE_MATCH_3}" ${options})
        set_tests_properties("${name}" PROPERTIES LABELS clcheck ${properties})
    endforeach()
endfunction()
