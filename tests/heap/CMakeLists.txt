clcheck_unit_tests(heap SOURCES tracking_test.cpp USES clcheck_heap_tracking Threads::Threads ${CMAKE_DL_LIBS})
