# These build with the server's warnings and sanitizers. tests/checks/clients builds them again, as a user would.
add_executable(print_scenes print_scenes.c)
target_link_libraries(print_scenes PRIVATE Muster::client)

muster_add_test(client_c_test SOURCES client_test.c LIBRARIES Muster::client muster_harness)
target_include_directories(client_c_test PRIVATE ../service)
