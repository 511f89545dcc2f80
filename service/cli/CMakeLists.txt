add_subdirectory(../matchup matchup)

file(GLOB CLI_SOURCES CONFIGURE_DEPENDS *.c)
add_executable(muster ${CLI_SOURCES})
target_link_libraries(muster PRIVATE muster_matchup $<TARGET_NAME_IF_EXISTS:muster_server>)
set_target_properties(muster PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS muster)
