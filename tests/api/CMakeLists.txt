add_library(api_test_helpers STATIC helpers.c sample_world.c schema_check.c)
target_link_libraries(api_test_helpers PUBLIC muster_api PkgConfig::CMOCKA)

file(GLOB suites CONFIGURE_DEPENDS *_test.c)
foreach(source ${suites})
  cmake_path(GET source STEM name)
  muster_add_test(api_${name} SOURCES ${source} LIBRARIES api_test_helpers)
endforeach()
