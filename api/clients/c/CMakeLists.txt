cmake_minimum_required(VERSION 3.16)
project(MusterClient VERSION 0.2.0 DESCRIPTION "The C client of the Muster battle service" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(MUSTER_CLIENT_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.68 jansson)

add_library(muster_client src/bindings.c src/client.c src/commands.c src/connection.c src/payloads.c src/scene.c
  src/sse.c src/stream.c src/table.c)
add_library(Muster::client ALIAS muster_client)
set_target_properties(muster_client PROPERTIES EXPORT_NAME client OUTPUT_NAME muster-client C_STANDARD 11
  C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION 0)
target_compile_definitions(muster_client PRIVATE _GNU_SOURCE)
target_include_directories(muster_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(muster_client PRIVATE PkgConfig::MUSTER_CLIENT_LIBRARIES Threads::Threads m)

# A project that includes this one, as the server's does, decides itself what it installs.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  return()
endif()
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/MusterClient)
install(TARGETS muster_client EXPORT MusterClientTargets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT MusterClientTargets NAMESPACE Muster:: DESTINATION ${package_folder})
write_basic_package_version_file(MusterClientConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES MusterClientConfig.cmake ${PROJECT_BINARY_DIR}/MusterClientConfigVersion.cmake
  DESTINATION ${package_folder})

# The paths are relative to the file, so that they hold for any prefix. A static library's users link what it needs.
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(BUILD_SHARED_LIBS)
  set(privacy .private)
endif()
configure_file(muster-client.pc.in muster-client.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/muster-client.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
