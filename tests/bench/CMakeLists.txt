# Each C file here is a program for a benchmark. The target `benchmarks` builds them all.
add_custom_target(benchmarks)

file(GLOB programs CONFIGURE_DEPENDS *.c)
list(FILTER programs EXCLUDE REGEX "/floor\\.c$")
foreach(source ${programs})
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(bench_${name} PRIVATE muster_platform)
  add_dependencies(benchmarks bench_${name})
endforeach()
target_link_libraries(bench_matchup PRIVATE muster_matchup)
foreach(name durability failover frozen overload)
  target_link_libraries(bench_${name} PRIVATE muster_harness)
endforeach()

# The yardstick is kept byte for byte, so it is not held to our warnings. It is written in AVX2.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_executable(floor EXCLUDE_FROM_ALL floor.c)
  target_compile_options(floor PRIVATE -O3 -mavx2 -w)
  target_link_libraries(floor PRIVATE m)
  add_dependencies(benchmarks floor)
endif()
