add_library(cli_test_helpers STATIC program.c)
target_include_directories(cli_test_helpers PUBLIC ../api)
target_compile_definitions(cli_test_helpers PRIVATE MUSTER_PROGRAM="$<TARGET_FILE:muster>")
target_link_libraries(cli_test_helpers PUBLIC api_test_helpers muster_matchup)

file(GLOB suites CONFIGURE_DEPENDS *_test.c)
foreach(source ${suites})
  cmake_path(GET source STEM name)
  muster_add_test(cli_${name} SOURCES ${source} LIBRARIES cli_test_helpers)
  add_dependencies(cli_${name} muster)
endforeach()

pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
target_link_libraries(cli_map_test PRIVATE PkgConfig::PNG)
