find_package(doctest CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(billow_test_support STATIC support/main.cpp support/backends.cpp support/crossings.cpp
  support/sheets.cpp)
target_include_directories(billow_test_support PUBLIC .)
target_link_libraries(billow_test_support PUBLIC billow_internal doctest::doctest Threads::Threads)
target_compile_definitions(billow_test_support PUBLIC
  BILLOW_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
# With Clang it would name cases by their lines, which files that are compiled as one share.
target_compile_definitions(billow_test_support PUBLIC DOCTEST_COUNTER=__COUNTER__)
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# These take many more steps through code that shorter cases run too.
set(too_long_to_sanitize
  "rails and boards*"
  "built-in clips keep the figure*"
  "*drops from 20 m*"
  "the built-in cloth scenes move*"
  "*the demo runs and prints its figures")

# These start first, so that no core waits for one of them at the end.
set(longest_tests checkpoints cli cloth piles validation)

# billow_test(NAME SOURCE...) makes the program test-NAME, which ctest runs as NAME.
function(billow_test name)
  add_executable(test-${name} ${ARGN})
  target_link_libraries(test-${name} PRIVATE billow_test_support)
  # A test takes longer to optimize fully than to run, and instrumented, to optimize at all.
  target_compile_options(test-${name} PRIVATE $<IF:$<CONFIG:Sanitize>,-O0,-O1>)
  if(CMAKE_CXX_FLAGS_SANITIZE MATCHES thread)
    # Only the cases about threads can race. One more is about a build without WebGPU.
    target_sources(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/thread_pool.cpp)
    set(filter "--test-case=*thread*,auto takes the CPU*")
  elseif(CMAKE_BUILD_TYPE STREQUAL Sanitize)
    list(JOIN too_long_to_sanitize , cases)
    set(filter "--test-case-exclude=${cases}")
  endif()
  add_test(NAME ${name} COMMAND test-${name} ${filter})
  if(name IN_LIST longest_tests)
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endfunction()

# billow_unite_test(NAME) compiles test-NAME as one file in every build, and without optimizing.
# That is for tests whose time goes into compiling the same templates.
function(billow_unite_test name)
  set_target_properties(test-${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(test-${name} PRIVATE -O0)
endfunction()

add_subdirectory(c)
add_subdirectory(core)
add_subdirectory(cloth)
add_subdirectory(pools)
if(CMAKE_CXX_FLAGS_SANITIZE MATCHES thread)
  return()
endif()
add_subdirectory(characters)
add_subdirectory(checkpoints)
if(BILLOW_APPS)
  add_subdirectory(io)
  add_subdirectory(cli)
  add_subdirectory(fuzz)
  if(BILLOW_WEBGPU)
    add_subdirectory(render)
  endif()
endif()
if(BILLOW_INSTALL AND BILLOW_APPS AND BILLOW_WEBGPU)
  add_subdirectory(package)
endif()
