// The hardware that worlds can run on.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace billow {

namespace gpu {
class Device;
}

// The WebGPU limits that shape Billow's schedules. The defaults are WebGPU's own.
struct GpuLimits {
  std::uint64_t binding_bytes = std::uint64_t{128} << 20;
  std::uint32_t workgroup_bytes = 16'384;
  std::uint32_t workgroup_invocations = 256;
  std::uint32_t workgroups_per_dimension = 65'535;
};

struct GpuInfo {
  std::string name;
  std::string driver;
  bool software = false;  // a CPU that imitates a GPU
  GpuLimits limits;
};

struct GpuOptions {
  bool allow_software = true;
  bool default_limits = false;  // hold the device to what every WebGPU implementation offers
};

// Opens the best adapter, or gives null when there is none or Billow was built without WebGPU.
// Worlds on one thread may share a device.
std::shared_ptr<gpu::Device> open_gpu(const GpuOptions& options = {});

const GpuInfo& gpu_info(const gpu::Device& device);

struct CpuInfo {
  std::string vector_target;  // such as "AVX2"
  int lanes = 1;              // floats in a vector
  int threads = 1;            // what WorldOptions::threads = 0 means
};

CpuInfo cpu_info();

// Throws ErrorKind::out_of_memory unless the machine has `bytes` to spare. Asking the allocator is
// not enough: it overcommits, and the process is killed when the pages are first touched.
void require_host_memory(std::uint64_t bytes);

// Billow's version, such as "0.1.0".
const char* version();

}  // namespace billow
