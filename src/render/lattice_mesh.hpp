// Turns a lattice's state into a mesh no finer than the picture can show.
#pragma once

#include <span>

#include "render/stage.hpp"
#include "render/webgpu.hpp"

namespace billow::render {

// The compute pipelines that all lattices share.
struct LatticeKernels {
  explicit LatticeKernels(NativeDevice& device);

  ComputePipeline gather;
  ComputePipeline normals;
};

class LatticeMesh {
 public:
  void update(Recorder& recorder, const LatticeKernels& kernels, const LatticeDef& def,
              std::span<const DevicePart> parts, const View& view, Size size);

  [[nodiscard]] Surface mesh() const;
  [[nodiscard]] Wires wires() const;

 private:
  void triangulate(NativeDevice& device);

  std::uint32_t cols_ = 0;
  std::uint32_t rows_ = 0;
  float spacing_ = 0;
  Storage positions_;
  Storage normals_;
  Storage strains_;
  Triangles triangles_;
};

}  // namespace billow::render
