#include "support/backends.hpp"

#include <stdexcept>

namespace billow::test {

std::shared_ptr<gpu::Device> shared_gpu() {
  // Never destroyed: a driver may already be unloaded when static destructors run.
  static const auto* const device = new std::shared_ptr<gpu::Device>(open_gpu());
  if (!*device) throw std::runtime_error("the GPU tests need a WebGPU adapter, such as lavapipe");
  return *device;
}

std::vector<TestBackend> backends() {
  return {
      {"cpu", {.backend = Backend::cpu}},
#ifdef BILLOW_WEBGPU
      {"gpu", {.backend = Backend::gpu, .device = shared_gpu()}},
#endif
  };
}

}  // namespace billow::test
