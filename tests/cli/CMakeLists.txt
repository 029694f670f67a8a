find_package(nlohmann_json CONFIG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)

billow_test(cli
  bad_input_test.cpp
  conformance_test.cpp
  output_test.cpp
  program.cpp
  run_test.cpp)
target_link_libraries(test-cli PRIVATE billow::io nlohmann_json::nlohmann_json reproc++)
target_compile_definitions(test-cli PRIVATE BILLOW_PROGRAM="$<TARGET_FILE:billow>")
add_dependencies(test-cli billow)
# The tests' own code takes longer to optimize than to run.
target_compile_options(test-cli PRIVATE -O0)
