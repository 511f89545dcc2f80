# CMake builds a server without the page if Node has not run. That must not be what a package holds.
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../service/dashboard/dist/dashboard.js)
  message(FATAL_ERROR "The dashboard is not built. scripts/package builds it, and then the package.")
endif()
