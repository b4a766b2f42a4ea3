clcheck_library(support
    SOURCES build_options.cpp cache.cpp console.cpp files.cpp install_paths.cpp mapped_file.cpp memory_file.cpp
            nearest_name.cpp process.cpp process_tree.cpp symbol_names.cpp text.cpp write_signals.cpp
    USES fmt::fmt xxhash ${CMAKE_DL_LIBS})
