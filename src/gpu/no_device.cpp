// Builds without wgpu-native can still run on a gpu::Device that the host implements.
#include "billow/devices.hpp"

std::shared_ptr<billow::gpu::Device> billow::open_gpu(const GpuOptions& /*options*/) {
  return nullptr;
}
