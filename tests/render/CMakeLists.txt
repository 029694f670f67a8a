find_package(PNG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)

billow_test(render cloth_test.cpp cloth_view_test.cpp mesh_test.cpp quality_test.cpp
  renderer_test.cpp sprites_test.cpp view_test.cpp)
target_link_libraries(test-render PRIVATE billow::render)
billow_unite_test(render)

# These two start the real program.
billow_test(pictures pictures_test.cpp)
billow_test(window desktop.cpp window_test.cpp)
target_link_libraries(test-pictures PRIVATE billow_test_program PNG::PNG)
target_link_libraries(test-window PRIVATE billow_test_program)
foreach(test pictures window)
  add_dependencies(test-${test} billow)
  billow_unite_test(${test})
endforeach()

# CI installs Xvfb, so there a missing one is a failure.
find_program(Xvfb_PROGRAM Xvfb NO_CACHE)
if(NOT Xvfb_PROGRAM AND NOT DEFINED ENV{CI})
  set_tests_properties(window PROPERTIES SKIP_REGULAR_EXPRESSION "cannot start Xvfb")
endif()
