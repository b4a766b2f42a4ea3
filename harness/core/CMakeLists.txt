clcheck_library(support SOURCES support/*.cpp USES Boost::headers fmt::fmt xxhash ${CMAKE_DL_LIBS})
clcheck_library(core SOURCES data/*.cpp process/*.cpp protocol/*.cpp results/*.cpp
                USES cereal::cereal clcheck_public clcheck_support Threads::Threads)
