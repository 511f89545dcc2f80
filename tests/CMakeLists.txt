add_subdirectory(golden)

if(NOT MUSTER_CORE_ONLY)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

  # muster_add_test(NAME SOURCES a.c... LIBRARIES x...) makes a cmocka program that runs from the project's root.
  function(muster_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${TEST_SOURCES})
    target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA ${TEST_LIBRARIES})
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  endfunction()

  add_subdirectory(api)
  add_subdirectory(service)
  add_subdirectory(cli)
  add_subdirectory(clients)
  add_subdirectory(bench)
  add_subdirectory(fuzz)
  add_subdirectory(core)
endif()
