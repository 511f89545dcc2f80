option(MUSTER_PORTABLE_KERNELS "Build every vector width without its instructions, to test it on any CPU" OFF)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(muster_core STATIC ${sources})
target_include_directories(muster_core PUBLIC include PRIVATE .)
target_link_libraries(muster_core PUBLIC m)

# xxHash is used as a header alone, so the build machine's copy serves a cross build too.
find_path(XXHASH_DIRECTORY xxhash.h PATHS /usr/include REQUIRED)
target_compile_options(muster_core PRIVATE -idirafter${XXHASH_DIRECTORY})

file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/wide/*.c kernels/wide/jostle/*.c)
function(muster_add_kernels set lanes)
  add_library(muster_kernels_${set} OBJECT ${kernel_sources})
  target_include_directories(muster_kernels_${set} PRIVATE include .)
  target_compile_definitions(muster_kernels_${set} PRIVATE INSTRUCTION_SET=${set} LANES=${lanes})
  # Vectors pass between static functions only, so their calling convention is nobody's concern.
  target_compile_options(muster_kernels_${set} PRIVATE -Wno-psabi ${ARGN})
  target_sources(muster_core PRIVATE $<TARGET_OBJECTS:muster_kernels_${set}>)
endfunction()

muster_add_kernels(scalar 1)
if(MUSTER_PORTABLE_KERNELS)
  target_compile_definitions(muster_core PRIVATE MUSTER_PORTABLE_KERNELS)
  muster_add_kernels(neon 4)
  muster_add_kernels(avx2 8)
  muster_add_kernels(avx512 16)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  muster_add_kernels(avx2 8 -mavx2)
  muster_add_kernels(avx512 16 -mavx512f -mavx512dq)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  muster_add_kernels(neon 4)
endif()
