// Vertex streams, which have four floats for each element of a body, and their filling on the GPU.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "billow/state.hpp"
#include "gpu/queue.hpp"

namespace billow::web {

using Vertex = std::array<float, 4>;
// Addresses, or buffers on the GPU.
using Streams = std::array<std::uintptr_t, 3>;

// One of a body's buffers, and its bytes for each element.
struct Source {
  BufferId buffer;
  std::uint64_t stride;
};

// Runs a shader for each element. Its bindings are the job, the sources and then the streams.
template <class Job>
class StreamPass {
 public:
  StreamPass(std::shared_ptr<gpu::Device> device, const DevicePart& part, std::string_view shader,
             const std::array<Source, 3>& sources, std::size_t streams)
      : part_(part),
        queue_(std::move(device)),
        pipeline_(queue_.device().pipeline(shader)),
        job_(queue_.device()) {
    std::vector<gpu::Binding> bound{job_.binding()};
    for (const auto [buffer, stride] : sources)
      bound.push_back({buffer, stride * (part.offset + part.count)});
    const std::uint64_t bytes = std::uint64_t{part.count} * sizeof(Vertex);
    for (std::size_t i = 0; i < streams; ++i) {
      streams_[i] = gpu::make_buffer(queue_.device(), bytes);
      bound.push_back({streams_[i].id(), bytes});
    }
    bindings_ = gpu::Bindings(queue_.device(), queue_.device().create_bindings(pipeline_, bound));
  }

  [[nodiscard]] const DevicePart& part() const { return part_; }

  Streams run(const Job& job) {
    job_.set(queue_, job);
    queue_.record(gpu::dispatch_over(queue_.limits(), pipeline_, bindings_.id(), part_.count,
                                     workgroup_size));
    queue_.flush();
    return {streams_[0].id(), streams_[1].id(), streams_[2].id()};
  }

 private:
  static constexpr std::uint32_t workgroup_size = 256;  // as in the shaders

  DevicePart part_;
  gpu::Queue queue_;
  gpu::PipelineId pipeline_;
  gpu::Uniform<Job> job_;
  std::array<gpu::Buffer, 3> streams_;
  gpu::Bindings bindings_;
};

}  // namespace billow::web
