cmake_minimum_required(VERSION 3.25)
project(billow VERSION 0.1.0 LANGUAGES CXX)

option(BILLOW_WEBGPU "Run on GPUs through wgpu-native" ON)
option(BILLOW_THREADS "Build in a thread pool, on oneTBB" ON)
option(BILLOW_APPS "Build the file and rendering libraries and the billow program"
  ${PROJECT_IS_TOP_LEVEL})
option(BILLOW_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Embed)

if(NOT MSVC)
  # Formulas say where they fuse a multiply and an add, so that results do not depend on inlining.
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
endif()

add_subdirectory(src)

if(BILLOW_APPS)
  add_subdirectory(src/io)
  if(BILLOW_WEBGPU)
    add_subdirectory(src/render)
  endif()
  add_subdirectory(apps)
endif()

if(BILLOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(BILLOW_APPS AND NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)
    add_subdirectory(bench)
  endif()
endif()
