add_executable(golden golden.c)
target_link_libraries(golden PRIVATE muster_core)
