// The back ends that tests run on.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "billow/billow.hpp"

namespace billow::test {

// One device for the whole program, so that shaders compile once. Throws if there is no adapter.
std::shared_ptr<gpu::Device> shared_gpu();

struct TestBackend {
  std::string name;
  WorldOptions options;
};

// The CPU, and the GPU in builds with WebGPU.
std::vector<TestBackend> backends();

}  // namespace billow::test
