// A GLFW window that WebGPU presents to.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "render/webgpu.hpp"

struct GLFWwindow;

namespace billow::app {

// The connection to the window system.
class Display {
 public:
  // Throws ErrorKind::no_device if there is none.
  Display();
  ~Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
};

class Window {
 public:
  // `size` grows with the monitor's scale.
  Window(const Display& display, gpu::NativeDevice& device, render::Size size);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }
  [[nodiscard]] WGPUTextureFormat format() const { return format_; }
  // Of the frame that acquire() gave, in pixels.
  [[nodiscard]] render::Size size() const { return size_; }
  // Of the monitor under the window's centre, in Hz.
  [[nodiscard]] double refresh_rate() const;
  [[nodiscard]] bool full_screen() const;
  void toggle_full_screen();

  // Waits for a frame to draw into. Null if there is none now, as when the window is minimised.
  WGPUTextureView acquire();
  void present();

 private:
  struct Destroy {
    void operator()(GLFWwindow* window) const;
  };

  template <class Call>
  void guarded(Call call);

  gpu::NativeDevice& device_;
  std::unique_ptr<GLFWwindow, Destroy> window_;
  BILLOW_WGPU(Surface) surface_;
  WGPUTextureFormat format_ = WGPUTextureFormat_Undefined;
  render::Size size_{0, 0};
  render::Texture frame_;
  std::array<int, 4> windowed_{};  // x, y, width and height to come back to from full screen
};

}  // namespace billow::app
