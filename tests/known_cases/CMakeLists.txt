# Small kernels with a known fault, and correct ones that a source rewriter is likely to break. Their expected findings
# are model-labelled.
file(GLOB case_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*/case.toml)
foreach(case_file IN LISTS case_files)
    get_filename_component(folder ${case_file} DIRECTORY)
    string(REPLACE "/" "." name "known_cases/${folder}")
    add_test(NAME ${name} COMMAND clcheck run --jobs 1 ${CMAKE_CURRENT_SOURCE_DIR}/${case_file})
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "\\[unchecked\\];skipped")
endforeach()
