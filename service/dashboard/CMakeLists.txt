# Embeds what build.js has left in dist/. That may be nothing: CMake itself never needs Node.
file(GLOB page_files CONFIGURE_DEPENDS dist/*)
set(list_file ${CMAKE_CURRENT_BINARY_DIR}/page_files.txt)
file(CONFIGURE OUTPUT ${list_file} CONTENT "${page_files}")
add_custom_command(OUTPUT files.c
  COMMAND ${CMAKE_COMMAND} -DLIST_FILE=${list_file} -DOUTPUT=files.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${list_file} ${page_files}
  VERBATIM)

add_library(muster_dashboard STATIC ${CMAKE_CURRENT_BINARY_DIR}/files.c)
target_include_directories(muster_dashboard PRIVATE ${PROJECT_SOURCE_DIR})
# A text compiles many times faster than an array of as many numbers.
target_compile_options(muster_dashboard PRIVATE -Wno-overlength-strings)
target_link_libraries(muster_server PRIVATE muster_dashboard)
