#include "sprite_streams.hpp"

#include <algorithm>
#include <bit>

#include "gpu/queue.hpp"
#include "world/view_sprites.hpp"

namespace billow::web {

namespace shaders {
extern const std::string_view sprite_streams;
}  // namespace shaders

class SpriteStreams::Pass {
 public:
  Pass(std::shared_ptr<gpu::Device> device, const DevicePart& part)
      : part_(part),
        queue_(std::move(device)),
        pipeline_(queue_.device().pipeline(world::with_sprites(shaders::sprite_streams))),
        job_(queue_.device()) {
    const std::uint64_t bytes = std::uint64_t{16} * part.count;
    const std::uint64_t end = bytes + std::uint64_t{16} * part.offset;
    for (gpu::Buffer& stream : streams_) stream = gpu::make_buffer(queue_.device(), bytes);
    bindings_ = gpu::make_bindings(queue_.device(), pipeline_,
                                   {job_.binding(),
                                    {part.head, end},
                                    {part.tail != 0 ? part.tail : part.life, end / 2},
                                    {part.life, end / 2},
                                    {streams_[0].id(), bytes},
                                    {streams_[1].id(), bytes},
                                    {streams_[2].id(), bytes}});
  }

  [[nodiscard]] const DevicePart& part() const { return part_; }

  Streams run(const ParticlesDef& def, float lead) {
    job_.set(queue_, world::sprite_job(def, part_, lead));
    queue_.record(gpu::dispatch_over(queue_.limits(), pipeline_, bindings_.id(), part_.count, 256));
    queue_.flush();
    return {streams_[0].id(), streams_[1].id(), streams_[2].id()};
  }

 private:
  DevicePart part_;
  gpu::Queue queue_;
  gpu::PipelineId pipeline_;
  gpu::Uniform<world::SpriteJob> job_;
  std::array<gpu::Buffer, 3> streams_;
  gpu::Bindings bindings_;
};

SpriteStreams::SpriteStreams() = default;
SpriteStreams::~SpriteStreams() = default;

Streams SpriteStreams::fill(World& world, Body pool, float lead) {
  if (world.backend() == Backend::cpu) return fill_on_cpu(world, pool, lead);
  if (element_count(world.definition(pool)) == 0) return {};
  const DevicePart& part = world.device_parts(pool)[0];
  if (!pass_ || pass_->part() != part) pass_ = std::make_unique<Pass>(world.device(), part);
  return pass_->run(std::get<ParticlesDef>(world.definition(pool)), lead);
}

Streams SpriteStreams::fill_on_cpu(World& world, Body pool, float lead) {
  constexpr std::size_t piece = 512;  // rows, which stay in the nearest cache
  const BodyDef& def = world.definition(pool);
  const std::size_t count = element_count(def);
  const int columns = column_count(def);
  for (auto& stream : streams_) stream.resize(count);
  rows_.resize(piece * columns);
  sprites_.resize(piece);
  for (std::size_t first = 0; first < count; first += piece) {
    const std::span sprites = std::span(sprites_).first(std::min(piece, count - first));
    const std::span rows = std::span(rows_).first(sprites.size() * columns);
    world.read(pool, {first, sprites.size(), 0, columns}, rows);
    make_sprites(std::get<ParticlesDef>(def), rows, sprites, lead);
    for (std::size_t i = 0; i < sprites.size(); ++i) {
      const auto parts = std::bit_cast<std::array<std::array<float, 4>, 3>>(sprites[i]);
      for (std::size_t k = 0; k < parts.size(); ++k) streams_[k][first + i] = parts[k];
    }
  }
  Streams addresses{};
  for (std::size_t k = 0; k < addresses.size(); ++k)
    addresses[k] = reinterpret_cast<std::uintptr_t>(streams_[k].data());
  return addresses;
}

}  // namespace billow::web
