billow_test(io
  atomic_file_test.cpp
  npy_test.cpp
  parameter_page_test.cpp
  scene_test.cpp
  scene_writer_test.cpp)
target_link_libraries(test-io PRIVATE billow::io)
# The tests' own code takes longer to optimize than to run.
target_compile_options(test-io PRIVATE -O0)
