pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)

file(GLOB API_SOURCES CONFIGURE_DEPENDS */*.c)
add_library(muster_api STATIC ${API_SOURCES})
target_include_directories(muster_api PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(muster_api PUBLIC muster_core PkgConfig::JANSSON PkgConfig::SODIUM m)
set_source_files_properties(support/version.c PROPERTIES COMPILE_DEFINITIONS MUSTER_VERSION="${PROJECT_VERSION}")
