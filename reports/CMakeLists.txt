find_package(ZLIB REQUIRED)
find_package(pugixml REQUIRED)

clcheck_library(reports
    SOURCES checks_made.cpp condense.cpp coverage.cpp device_differences.cpp diagnostic_text.cpp encodings.cpp
            html.cpp junit.cpp kind_guide.cpp line_hash.cpp merge.cpp outcome.cpp
            patch_budget.cpp patches.cpp printable.cpp report_files.cpp results_json_reader.cpp results_json_writer.cpp
            sarif.cpp sarif_parts.cpp snippet.cpp source_paths.cpp terminal.cpp terminal_causes.cpp terminal_summary.cpp
            terminal_fix.cpp terminal_trace.cpp transfer.cpp
    USES clcheck_causes clcheck_model)
target_link_libraries(clcheck_reports PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB nettle)
target_compile_definitions(clcheck_reports PRIVATE CLCHECK_VERSION="${PROJECT_VERSION}")

# Embeds the files that match the patterns, and defines the function of embedded_files.hpp that lists them.
function(embed_in_reports function)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    foreach(file IN LISTS files)
        get_filename_component(name ${file} NAME)
        string(MAKE_C_IDENTIFIER ${function}_${name} symbol)
        clcheck_embed(clcheck_reports ${symbol} ${file})
        string(APPEND declarations "extern const std::string_view ${symbol};\n")
        string(APPEND entries "{\"${name}\", embedded::${symbol}},\n")
    endforeach()
    set(list ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
    configure_file(embedded_files.cpp.in ${list} @ONLY)
    target_sources(clcheck_reports PRIVATE ${list})
    set_source_files_properties(${list} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

embed_in_reports(pageFiles page/*.html page/*.css page/*.js)
embed_in_reports(kindPages ${PROJECT_SOURCE_DIR}/docs/kinds/[a-z]*.md)
