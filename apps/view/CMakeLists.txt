# billow-view is billow with a window. It is a program of its own so that `billow run` loads none of
# the window system's libraries.
find_package(glfw3 CONFIG REQUIRED)
# Its own CMake package asks for the headers of Vulkan, OpenGL and SDL, for back ends not used here.
find_library(imgui_LIBRARY imgui REQUIRED)
find_path(imgui_INCLUDE_DIR imgui_impl_glfw.h REQUIRED)

add_executable(billow-view
  cards.cpp
  meter.cpp
  overlay.cpp
  panel.cpp
  parameter_widgets.cpp
  pointer.cpp
  readout.cpp
  reloading.cpp
  session.cpp
  viewer.cpp
  window.cpp)
billow_embed(billow-view billow::app overlay.wgsl)
target_include_directories(billow-view SYSTEM PRIVATE ${imgui_INCLUDE_DIR})
target_link_libraries(billow-view PRIVATE billow_commands billow_internal glfw ${imgui_LIBRARY})
