file(GLOB harness CONFIGURE_DEPENDS harness/*.c)
add_library(muster_harness STATIC ${harness})
target_link_libraries(muster_harness PUBLIC muster_server PkgConfig::CMOCKA)
target_compile_definitions(muster_harness PRIVATE MUSTER_PROGRAM="$<TARGET_FILE:muster>")
add_dependencies(muster_harness muster)

file(GLOB suites CONFIGURE_DEPENDS *_test.c)
foreach(source ${suites})
  cmake_path(GET source STEM suite)
  muster_add_test(service_${suite} SOURCES ${source} LIBRARIES muster_harness)
endforeach()
target_link_libraries(service_examples_test PRIVATE api_test_helpers)

# What one server promises, it also does on PostgreSQL.
foreach(suite copies crash)
  add_test(NAME service_${suite}_on_postgres COMMAND service_${suite}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(service_${suite}_on_postgres PROPERTIES ENVIRONMENT TEST_STORE=postgres LABELS long TIMEOUT 600)
endforeach()

# The mock is also loaded into the shell that starts a server, which has no sanitizer's runtime.
add_library(mock_resolver MODULE mocks/resolver.c)
target_compile_options(mock_resolver PRIVATE -fno-sanitize=all)
target_link_options(mock_resolver PRIVATE -fno-sanitize=all)
target_compile_definitions(service_stuck_lookup_test PRIVATE MOCK_RESOLVER="$<TARGET_FILE:mock_resolver>")
add_dependencies(service_stuck_lookup_test mock_resolver)

# The simulator defines the functions of the clock, the scheduler and the HTTP server, so the linker leaves the real ones out.
file(GLOB simulator CONFIGURE_DEPENDS simulator/*.c)
muster_add_test(service_simulator SOURCES ${simulator} LIBRARIES muster_server)
foreach(function malloc calloc realloc sem_wait pthread_cond_wait pthread_cond_clockwait muster_world_step
        log_line sqlite_store_open)
  target_link_options(service_simulator PRIVATE LINKER:--wrap=${function})
endforeach()
set_tests_properties(service_simulator PROPERTIES LABELS threadless)
set_tests_properties(service_simulator service_history_test service_memory_test PROPERTIES COST 50) # They start early.
