# Every build compiles the targets. Only one with libFuzzer's instrumentation links them; see tests/checks/fuzz.
file(GLOB shared CONFIGURE_DEPENDS *.c)
add_library(muster_fuzzing OBJECT ${shared})
target_link_libraries(muster_fuzzing PUBLIC muster_server Muster::client)

file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
if(NOT MUSTER_SANITIZE MATCHES fuzzer-no-link)
  target_sources(muster_fuzzing PRIVATE ${targets})
  return()
endif()

add_custom_target(fuzzers)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE muster_fuzzing)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
