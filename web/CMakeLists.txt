# The engine as WebAssembly. Configured with Emscripten by scripts/setup.sh.
cmake_minimum_required(VERSION 3.25)
project(billow_web LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-fwasm-exceptions -msimd128 -Wall -Wextra -Wno-missing-field-initializers)
# Emscripten compiles each of its libraries on first use, so all three programs ask for the same few.
add_link_options(-fwasm-exceptions -Wno-version-check -sAUTO_NATIVE_LIBRARIES=0 -sMALLOC=emmalloc)

# Highway's package is 64-bit. With one vector target, its headers are enough.
add_library(hwy::hwy INTERFACE IMPORTED)
target_include_directories(hwy::hwy INTERFACE ${HIGHWAY_INCLUDE_DIR})

set(BILLOW_WEBGPU OFF)
set(BILLOW_THREADS OFF)
set(BILLOW_UNITY ON)
set(BILLOW_EMBED_FILTER ${CMAKE_CURRENT_SOURCE_DIR}/scripts/shrink-wgsl.js)
add_subdirectory(.. core)

add_executable(billow-typegen engine/typegen.cpp)
target_link_libraries(billow-typegen PRIVATE billow::core)
add_custom_command(
  OUTPUT tables.ts
  COMMAND billow-typegen ${CMAKE_CURRENT_BINARY_DIR}/tables.ts
  DEPENDS billow-typegen
  VERBATIM)

# Both generators run under Node during the build.
foreach(generator billow-shadergen billow-typegen)
  target_compile_options(${generator} PRIVATE -O0)
  target_link_options(${generator} PRIVATE -O1 -sNODERAWFS -sSTACK_SIZE=1MB)
endforeach()

# Standalone, so that src/wasm.ts is all the glue there is. Within 2 GB, every pointer is a positive
# number in JavaScript.
add_executable(billow
  engine/batch_exports.cpp
  engine/browser_device.cpp
  engine/calls.cpp
  engine/character_exports.cpp
  engine/checkpoint_exports.cpp
  engine/cloth_exports.cpp
  engine/meshes.cpp
  engine/particle_exports.cpp
  engine/sprite_streams.cpp
  engine/surface_streams.cpp
  engine/vertices.cpp
  engine/viewer_exports.cpp
  engine/world_exports.cpp)
set_target_properties(billow PROPERTIES SUFFIX .wasm UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(sources billow SOURCES)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP engine)
billow_embed(billow billow::web::shaders engine/sprite_streams.wgsl engine/surface_streams.wgsl)
target_link_libraries(billow PRIVATE billow_internal)
target_link_options(billow PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
  -sMAXIMUM_MEMORY=2GB -sINITIAL_HEAP=1MB -sSTACK_SIZE=1MB)

# The module is downloaded, so only the loops over every vertex in a frame are compiled for speed.
foreach(target billow billow_core)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^cpu/|_streams|view_meshes|view_sprites")
  list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES COMPILE_OPTIONS -O3)
  # Not when linking too, which would have Emscripten build its libraries a second time.
  target_compile_options(${target} PRIVATE -Oz -flto)
endforeach()
target_link_options(billow PRIVATE -Oz)

# The linker's own output, with mangled names, is cut into a core and the GPU back end.
target_link_options(billow PRIVATE --oformat=bare -Wno-experimental --profiling-funcs
  LINKER:--no-demangle)
add_custom_command(
  OUTPUT core.wasm gpu.wasm
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/scripts/split.js $<TARGET_FILE:billow> .
  DEPENDS billow scripts/split.js
  VERBATIM)

add_custom_target(billow-web ALL DEPENDS core.wasm tables.ts)
