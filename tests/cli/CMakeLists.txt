find_package(nlohmann_json CONFIG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)

# Starts the real program.
add_library(billow_test_program OBJECT program.cpp)
target_link_libraries(billow_test_program PUBLIC billow_test_support billow::io reproc++)
target_compile_definitions(billow_test_program PRIVATE BILLOW_PROGRAM="$<TARGET_FILE:billow>")
target_compile_options(billow_test_program PRIVATE -O0)

billow_test(cli
  bad_input_test.cpp
  cloth_test.cpp
  conformance_test.cpp
  drape_test.cpp
  limits_test.cpp
  output_test.cpp
  particles_test.cpp
  resume_test.cpp
  run_test.cpp)
target_link_libraries(test-cli PRIVATE billow_test_program nlohmann_json::nlohmann_json)
add_dependencies(test-cli billow)
billow_unite_test(cli)

# What follows takes minutes under the sanitizers.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  return()
endif()

# Other people's meshes, which are not part of the project. Without them, ctest reports a skip.
set(BILLOW_CORPUS ${PROJECT_SOURCE_DIR}/../shared/corpus CACHE PATH "Meshes to test with")
add_executable(test-corpus corpus_test.cpp corpus_contact_test.cpp)
target_link_libraries(test-corpus PRIVATE billow_test_program nlohmann_json::nlohmann_json)
target_compile_definitions(test-corpus PRIVATE BILLOW_CORPUS="${BILLOW_CORPUS}")
target_compile_options(test-corpus PRIVATE -O0)
add_dependencies(test-corpus billow)
add_test(NAME corpus COMMAND sh -c [[test -d "$1" || exit 77; exec "$0"]]
  $<TARGET_FILE:test-corpus> ${BILLOW_CORPUS})
set_tests_properties(corpus PROPERTIES SKIP_RETURN_CODE 77 COST 100)
