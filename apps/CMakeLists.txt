find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# These run for microseconds, and optimizing CLI11 and nlohmann_json would take longer than
# compiling the rest of the program.
set(unoptimized
  billow/arguments.cpp
  billow/cloths.cpp
  billow/console.cpp
  billow/info.cpp
  billow/model_info.cpp)
set_source_files_properties(${unoptimized} PROPERTIES COMPILE_OPTIONS -O0)

# They come last, because the linker keeps the first copy of a template, such as std::format, for
# the whole program.
add_library(billow_commands OBJECT
  billow/demo.cpp
  billow/main.cpp
  billow/outputs.cpp
  billow/pools.cpp
  billow/progress.cpp
  billow/resuming.cpp
  billow/run.cpp
  ${unoptimized})
target_link_libraries(billow_commands PUBLIC
  billow::io CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json)

add_executable(billow billow/start_viewer.cpp)
target_link_libraries(billow PRIVATE billow_commands)

if(BILLOW_WEBGPU)
  target_link_libraries(billow_commands PUBLIC billow::pictures)
  target_compile_definitions(billow_commands PUBLIC BILLOW_PICTURES)
  add_subdirectory(view)
  add_dependencies(billow billow-view)
endif()
