cmake_minimum_required(VERSION 3.16)
project(viewer LANGUAGES C)

if(NOT TARGET Muster::client)
  find_package(MusterClient REQUIRED)
endif()
find_package(SDL2 REQUIRED)

add_executable(viewer viewer.c draw.c)
target_link_libraries(viewer PRIVATE Muster::client SDL2::SDL2 m)
