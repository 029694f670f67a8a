#include "window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstdlib>
#include <span>

#include "gpu/abort_guard.hpp"

// From glfw3native.h, which would need the headers of X11 and Wayland.
extern "C" {
void* glfwGetX11Display();
unsigned long glfwGetX11Window(GLFWwindow* window);
void* glfwGetWaylandDisplay();
void* glfwGetWaylandWindow(GLFWwindow* window);
}

namespace billow::app {
namespace {

constexpr double usual_rate = 60;  // Hz, where the display names none

[[noreturn]] void fail_without_display() {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw Error(ErrorKind::no_device,
              std::string("cannot open a window (") + (reason != nullptr ? reason : "no display") +
                  "); for a picture, use `billow run SCENE --out picture.png`");
}

WGPUSurface make_surface(WGPUInstance instance, GLFWwindow* window) {
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) {
    const WGPUSurfaceSourceWaylandSurface source{{nullptr, WGPUSType_SurfaceSourceWaylandSurface},
                                                 glfwGetWaylandDisplay(),
                                                 glfwGetWaylandWindow(window)};
    const WGPUSurfaceDescriptor descriptor{&source.chain, {}};
    return wgpuInstanceCreateSurface(instance, &descriptor);
  }
  const WGPUSurfaceSourceXlibWindow source{
      {nullptr, WGPUSType_SurfaceSourceXlibWindow}, glfwGetX11Display(), glfwGetX11Window(window)};
  const WGPUSurfaceDescriptor descriptor{&source.chain, {}};
  return wgpuInstanceCreateSurface(instance, &descriptor);
}

// Wayland does not tell a window where it is, and gets the first monitor. Null if there is none.
GLFWmonitor* monitor_of(GLFWwindow* window) {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  glfwGetWindowPos(window, &x, &y);
  glfwGetWindowSize(window, &width, &height);
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    int left = 0;
    int top = 0;
    glfwGetMonitorPos(monitor, &left, &top);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    const int across = x + width / 2 - left;
    const int down = y + height / 2 - top;
    if (mode != nullptr && across >= 0 && across < mode->width && down >= 0 &&
        down < mode->height) {
      return monitor;
    }
  }
  return glfwGetPrimaryMonitor();
}

}  // namespace

Display::Display() {
  // Trying Wayland where there is none makes its library print an error of its own.
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE) fail_without_display();
}

Display::~Display() {
  glfwTerminate();
}

void Window::Destroy::operator()(GLFWwindow* window) const {
  glfwDestroyWindow(window);
}

template <class Call>
void Window::guarded(Call call) {
  if (!gpu::survives(call)) throw Error(ErrorKind::device, "the GPU stopped drawing to the window");
  device_.check();
}

Window::Window(const Display& /*display*/, gpu::NativeDevice& device, render::Size size)
    : device_(device) {
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_.reset(glfwCreateWindow(size.width, size.height, "Billow", nullptr, nullptr));
  if (!window_) fail_without_display();
  guarded([&] { surface_.reset(make_surface(device.instance(), handle())); });

  WGPUSurfaceCapabilities offered{};
  guarded([&] { wgpuSurfaceGetCapabilities(surface_.get(), device.adapter(), &offered); });
  // Pictures hold display values already, so the format must not convert them.
  for (const WGPUTextureFormat format : std::span(offered.formats, offered.formatCount)) {
    if (format == WGPUTextureFormat_BGRA8Unorm || format == WGPUTextureFormat_RGBA8Unorm) {
      format_ = format;
    }
  }
  wgpuSurfaceCapabilitiesFreeMembers(offered);
  if (format_ == WGPUTextureFormat_Undefined) {
    throw Error(ErrorKind::no_device, device.info().name +
                                          " cannot draw to this display; for a picture, use " +
                                          "`billow run SCENE --out picture.png`");
  }
}

Window::~Window() {
  frame_ = {};
  gpu::survives([surface = surface_.release()] { wgpuSurfaceRelease(surface); });
}

double Window::refresh_rate() const {
  GLFWmonitor* monitor = monitor_of(handle());
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  return mode != nullptr && mode->refreshRate > 0 ? mode->refreshRate : usual_rate;
}

bool Window::full_screen() const {
  return glfwGetWindowMonitor(handle()) != nullptr;
}

void Window::toggle_full_screen() {
  auto& [x, y, width, height] = windowed_;
  if (full_screen()) {
    glfwSetWindowMonitor(handle(), nullptr, x, y, width, height, GLFW_DONT_CARE);
    return;
  }
  GLFWmonitor* monitor = monitor_of(handle());
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) return;
  glfwGetWindowPos(handle(), &x, &y);
  glfwGetWindowSize(handle(), &width, &height);
  glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

WGPUTextureView Window::acquire() {
  render::Size size;
  glfwGetFramebufferSize(handle(), &size.width, &size.height);
  if (size.width < 1 || size.height < 1 || glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) != 0) {
    return nullptr;
  }
  if (size != size_) {
    const WGPUSurfaceConfiguration configuration{.device = device_.handle(),
                                                 .format = format_,
                                                 .usage = WGPUTextureUsage_RenderAttachment,
                                                 .width = static_cast<std::uint32_t>(size.width),
                                                 .height = static_cast<std::uint32_t>(size.height),
                                                 .alphaMode = WGPUCompositeAlphaMode_Auto,
                                                 .presentMode = WGPUPresentMode_Fifo};
    guarded([&] { wgpuSurfaceConfigure(surface_.get(), &configuration); });
    size_ = size;
  }
  WGPUSurfaceTexture next{};
  guarded([&] { wgpuSurfaceGetCurrentTexture(surface_.get(), &next); });
  frame_.texture.reset(next.texture);
  if (next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal &&
      next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal) {
    // The window changed under us, so the next call configures it again.
    frame_.texture.reset();
    size_ = {0, 0};
    return nullptr;
  }
  frame_.view.reset(wgpuTextureCreateView(next.texture, nullptr));
  return frame_.view.get();
}

void Window::present() {
  guarded([&] { wgpuSurfacePresent(surface_.get()); });
  frame_.view.reset();
  frame_.texture.reset();
}

}  // namespace billow::app
