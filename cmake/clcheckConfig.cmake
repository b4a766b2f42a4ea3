include("${CMAKE_CURRENT_LIST_DIR}/clcheckTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddCases.cmake")
