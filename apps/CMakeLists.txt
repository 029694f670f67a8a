find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(billow
  billow/arguments.cpp
  billow/cloths.cpp
  billow/console.cpp
  billow/info.cpp
  billow/main.cpp
  billow/outputs.cpp
  billow/progress.cpp
  billow/run.cpp)
target_link_libraries(billow PRIVATE
  billow::io CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json)
# These run for microseconds, and optimizing CLI11 and nlohmann_json would take longer than
# compiling the rest of the program.
set_source_files_properties(billow/arguments.cpp billow/cloths.cpp billow/console.cpp billow/info.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
