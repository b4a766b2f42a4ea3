# With PYTHONPATH=build/python the package works uninstalled, and finds the clcheck that was built with it.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} clcheck/*.py clcheck/py.typed)
foreach(module IN LISTS modules)
    configure_file(${module} ${PROJECT_BINARY_DIR}/python/${module} COPYONLY)
endforeach()
