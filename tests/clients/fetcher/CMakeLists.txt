# A C++ project that gets the client from the repository at MUSTER_URL.
cmake_minimum_required(VERSION 3.25)
project(fetcher LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(muster GIT_REPOSITORY ${MUSTER_URL} GIT_TAG main)
FetchContent_MakeAvailable(muster)

add_executable(fetcher main.cpp)
target_compile_options(fetcher PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(fetcher PRIVATE Muster::client)
