add_subdirectory(support)
add_subdirectory(matchup)

pkg_check_modules(SERVER_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
  libmicrohttpd>=0.9.75 libcurl>=7.85 sqlite3>=3.37 libpq libzstd libxxhash libsodium)
file(GLOB SERVER_SOURCES CONFIGURE_DEPENDS *.c access/*.c base/*.c cluster/*.c follow/*.c http/*.c receivers/*.c
  metrics/*.c routes/*.c runner/*.c store/*.c stream/*.c operations/*.c)
add_library(muster_server STATIC ${SERVER_SOURCES})
target_link_libraries(muster_server PUBLIC muster_matchup muster_support PkgConfig::SERVER_LIBRARIES)

add_subdirectory(dashboard)
add_subdirectory(cli)
