clcheck_library(support SOURCES build_options.cpp cache.cpp files.cpp install_paths.cpp nearest_name.cpp process.cpp text.cpp
                USES fmt::fmt xxhash ${CMAKE_DL_LIBS})
