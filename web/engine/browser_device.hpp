#pragma once

#include <cstdint>
#include <memory>

#include "gpu/device.hpp"

namespace billow::web {

// The device that src/device.ts has registered as `handle`.
std::shared_ptr<gpu::Device> make_browser_device(std::uint32_t handle);

}  // namespace billow::web
