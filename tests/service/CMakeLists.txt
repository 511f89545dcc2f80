add_library(muster_harness STATIC harness/battles.c harness/client.c harness/processes.c harness/taps.c)
target_link_libraries(muster_harness PUBLIC muster_server PkgConfig::CMOCKA)
target_compile_definitions(muster_harness PRIVATE MUSTER_PROGRAM="$<TARGET_FILE:muster>")
add_dependencies(muster_harness muster)

foreach(suite access conventions copies crash follow scheduler storage store stream worlds)
  muster_add_test(service_${suite}_test SOURCES ${suite}_test.c LIBRARIES muster_harness)
endforeach()
