add_subdirectory(support)
add_subdirectory(matchup)

pkg_check_modules(SERVER_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
  libmicrohttpd>=0.9.75 libcurl>=7.85 sqlite3>=3.37 libpq libzstd libxxhash libsodium)
file(GLOB_RECURSE SERVER_SOURCES CONFIGURE_DEPENDS access/*.c base/*.c cluster/*.c
  feed/*.c follow/*.c http/*.c metrics/*.c operations/*.c routes/*.c runner/*.c store/*.c stream/*.c webhooks/*.c)
add_library(muster_server STATIC service.c ${SERVER_SOURCES})
target_link_libraries(muster_server PUBLIC muster_matchup muster_support PkgConfig::SERVER_LIBRARIES)

add_subdirectory(dashboard)
add_subdirectory(cli)
