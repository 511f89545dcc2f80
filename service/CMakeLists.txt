add_subdirectory(platform)
add_subdirectory(matchup)

pkg_check_modules(SERVER_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
  libmicrohttpd>=0.9.75 libcurl>=7.87 sqlite3>=3.37 libpq libzstd libxxhash libsodium libpng zlib)
file(GLOB_RECURSE SERVER_SOURCES CONFIGURE_DEPENDS access/*.c cluster/*.c collections/*.c envs/*.c event_buffer/*.c follow/*.c
  http/*.c maps/*.c matchup_queue/*.c metrics/*.c protocol/*.c routes/*.c runner/*.c sse/*.c store/*.c telemetry/*.c
  webhooks/*.c)
add_library(muster_server STATIC service.c ${SERVER_SOURCES})
target_link_libraries(muster_server PUBLIC muster_matchup muster_platform PkgConfig::SERVER_LIBRARIES)

add_subdirectory(dashboard)
add_subdirectory(cli)
