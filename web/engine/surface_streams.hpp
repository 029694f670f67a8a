// A lattice or a cloth as two vertex streams: position and speed, and normal and strain.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "billow/world.hpp"
#include "streams.hpp"

namespace billow::web {

class SurfaceStreams {
 public:
  // The body as it was `lead` seconds ago. `cols` is a lattice's, and 0 for a cloth.
  Streams fill(World& world, Body body, std::uint32_t cols, float lead);

 private:
  struct Job {
    std::uint32_t offset;
    std::uint32_t count;
    std::uint32_t cols;
    float lead;
    bool operator==(const Job&) const = default;
  };

  Streams fill_on_cpu(World& world, Body body, std::uint32_t cols, float lead);

  std::unique_ptr<StreamPass<Job>> pass_;
  std::array<std::vector<Vertex>, 2> streams_;
};

}  // namespace billow::web
