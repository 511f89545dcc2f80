file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(muster_core STATIC ${sources})
target_include_directories(muster_core PUBLIC include PRIVATE .)
target_link_libraries(muster_core PUBLIC m)
