// Particles on the GPU: updated in place, in as many buffers as the binding limit calls for.
#include <algorithm>
#include <vector>

#include "backend/jobs.hpp"
#include "gpu/engine.hpp"
#include "gpu/shaders.hpp"
#include "gpu/transfer.hpp"

namespace billow::gpu {
namespace {

constexpr std::uint32_t field_workgroup = 256;
// More would gain nothing, and a long dispatch can trip the system's GPU watchdog.
constexpr int most_steps_in_dispatch = 32;

class Particles final : public backend::ParticleSolver {
 public:
  explicit Particles(Queue& queue)
      : queue_(queue),
        pipeline_(queue.device().pipeline(wgsl_constant("WORKGROUP_SIZE", field_workgroup)
                                              .append(shaders::particle_formulas)
                                              .append(shaders::particles))),
        constants_(queue.device()),
        job_(queue.device()) {}

  void resize(std::size_t count) override {
    Device& device = queue_.device();
    const std::size_t chunk_size = queue_.limits().binding_bytes / head_bytes;
    const std::size_t before = parts_.empty() ? 0 : parts_.back().first + parts_.back().count;
    if (count > before) require_device_memory(device, std::uint64_t{count - before} * head_bytes);

    // Everything that can fail comes before the old buffers are touched.
    std::vector<Chunk> chunks;
    std::vector<DevicePart> parts;
    for (std::size_t first = 0; first < count; first += chunk_size) {
      const std::size_t index = chunks.size();
      const std::size_t size = std::min(chunk_size, count - first);
      Chunk& chunk = chunks.emplace_back();
      const bool reuse = index < chunks_.size() && size <= chunks_[index].capacity &&
                         size > chunks_[index].capacity / 2;
      chunk.capacity = reuse ? chunks_[index].capacity : size;
      if (!reuse) chunk.buffer = make_buffer(device, size * head_bytes);
      const BufferId buffer = reuse ? chunks_[index].buffer.id() : chunk.buffer.id();
      chunk.bindings = make_bindings(
          device, pipeline_, {constants_.binding(), job_.binding(), {buffer, size * head_bytes}});
      parts.push_back({.first = first, .count = size, .head = buffer});
    }
    for (std::size_t i = 0; i < std::min(parts.size(), parts_.size()); ++i) {
      if (parts[i].head == parts_[i].head) {
        chunks[i].buffer = std::move(chunks_[i].buffer);
      } else {
        queue_.record(Command::copy(parts_[i].head, 0, parts[i].head, 0,
                                    std::min(parts[i].count, parts_[i].count) * head_bytes));
      }
    }
    queue_.flush();
    chunks_ = std::move(chunks);
    parts_ = std::move(parts);
  }

  void write(std::size_t first, std::span<const float> rows) override {
    for (const DevicePart& part : parts_) write_part(queue_, part, first, rows);
  }

  void read(const Slice& slice, float* out) override {
    for (const DevicePart& part : parts_) read_part(queue_, part, slice, out);
  }

  [[nodiscard]] std::span<const DevicePart> parts() const override { return parts_; }

  void step(const physics::ParticleStep<float>& constants, int steps) override {
    for (; steps > 0; steps -= most_steps_in_dispatch) {
      constants_.set(queue_, constants);
      job_.set(queue_, {static_cast<std::uint32_t>(std::min(steps, most_steps_in_dispatch))});
      for (std::size_t i = 0; i < parts_.size(); ++i) {
        queue_.record(dispatch_over(queue_.limits(), pipeline_, chunks_[i].bindings.id(),
                                    parts_[i].count, field_workgroup));
      }
      constants_.used(queue_);
      job_.used(queue_);
    }
  }

 private:
  struct Chunk {
    Buffer buffer;
    Bindings bindings;
    std::size_t capacity = 0;  // particles
  };

  Queue& queue_;
  PipelineId pipeline_;
  Uniform<physics::ParticleStep<float>> constants_;
  Uniform<backend::ParticleJob> job_;
  std::vector<Chunk> chunks_;
  std::vector<DevicePart> parts_;
};

}  // namespace

std::unique_ptr<backend::ParticleSolver> make_particles(Queue& queue) {
  return std::make_unique<Particles>(queue);
}

}  // namespace billow::gpu
