cmake_minimum_required(VERSION 3.25)
project(billow VERSION 0.1.0 LANGUAGES CXX)

include(CMakeDependentOption)
option(BILLOW_WEBGPU "Run on GPUs through wgpu-native" ON)
option(BILLOW_THREADS "Build in a thread pool, on oneTBB" ON)
option(BILLOW_APPS "Build the billow program" ${PROJECT_IS_TOP_LEVEL})
option(BILLOW_IO "Build billow::io, for scenes, meshes and output files" ${BILLOW_APPS})
option(BILLOW_RENDER "Build billow::render, which needs WebGPU, and with billow::io billow::pictures"
  ${BILLOW_APPS})
cmake_dependent_option(BILLOW_INSTALL "Build the shared libraries, and install them and the program"
  ${PROJECT_IS_TOP_LEVEL} "NOT SKBUILD" OFF)
option(BILLOW_UNITY "Compile a folder at a time: faster from cold, slower after an edit" OFF)
option(BILLOW_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# reproc++ asks for this later on, and a second configure would then change what was found before it.
set(THREADS_PREFER_PTHREAD_FLAG ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
if(BILLOW_INSTALL)
  # The shared libraries link what each folder has found.
  set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
endif()
include(Dependencies)
include(Embed)
include(Library)

if(NOT MSVC)
  # Formulas say where they fuse a multiply and an add, so that results do not depend on inlining.
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
endif()

if(CMAKE_BUILD_TYPE STREQUAL Sanitize AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Instrumented functions are huge. These take a sixth off the time to compile them.
  add_compile_options(-fno-inline-functions-called-once -fno-tree-pta
    --param=ggc-min-heapsize=1000000)
endif()

add_subdirectory(src)

if(BILLOW_IO OR BILLOW_APPS)
  add_subdirectory(src/io)
endif()
if(BILLOW_WEBGPU AND (BILLOW_RENDER OR BILLOW_APPS))
  add_subdirectory(src/render)
endif()
add_subdirectory(src/c)
foreach(library core io render pictures c)
  if(TARGET billow_${library})
    billow_make_shareable(billow_${library})
  endif()
endforeach()

if(BILLOW_APPS)
  add_subdirectory(apps)
endif()

if(BILLOW_INSTALL)
  include(Install)
endif()
add_subdirectory(python)

if(BILLOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(BILLOW_APPS AND NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)
    add_subdirectory(bench)
  endif()
endif()

include(Unity)
