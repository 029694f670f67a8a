// Finds a body's state on the renderer's device.
#pragma once

#include <span>
#include <vector>

#include "render/webgpu.hpp"

namespace billow::render {

class Source {
 public:
  // The solver's own buffers if it runs on `device`; otherwise a fresh copy with the same layout.
  std::span<const DevicePart> parts(NativeDevice& device, World& world, Body body);

 private:
  struct Copy {
    Storage head;
    Storage tail;
    Storage life;
  };

  std::vector<Copy> copies_;
  std::vector<DevicePart> parts_;
  std::vector<float> staging_;
};

// A whole buffer of a part.
Resource whole(NativeDevice& device, BufferId buffer);

}  // namespace billow::render
