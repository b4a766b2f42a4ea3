# clcheck_folder(FOLDER [USES name...]) adds a folder. The build fails if it includes a header from one that it does not use.
function(clcheck_folder folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
    get_filename_component(path ${folder} ABSOLUTE)
    get_filename_component(name ${path} NAME)
    add_subdirectory(${path} ${name})

    file(GLOB_RECURSE sources ${path}/*.[ch]pp)
    set(script ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
    list(JOIN arg_USES "," uses)
    add_custom_command(OUTPUT ${name}.layering DEPENDS ${sources} ${script} ${CMAKE_CURRENT_LIST_FILE} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DFOLDER=${path} -DUSES=${uses} -P ${script}
                       COMMAND ${CMAKE_COMMAND} -E touch ${name}.layering
                       COMMENT "Checking what ${name} includes")
    add_custom_target(clcheck_${name}_layering ALL DEPENDS ${name}.layering)
endfunction()
