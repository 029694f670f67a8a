#include "sprite_streams.hpp"

#include <algorithm>
#include <bit>

#include "gpu/transfer.hpp"

namespace billow::web {

namespace shaders {
extern const std::string_view sprite_streams;
}  // namespace shaders

Streams SpriteStreams::fill(World& world, Body pool, float lead) {
  if (world.backend() == Backend::cpu) return fill_on_cpu(world, pool, lead);
  if (element_count(world.definition(pool)) == 0) return {};
  const DevicePart& part = world.device_parts(pool)[0];
  if (!pass_ || pass_->part() != part) {
    const std::array<Source, 3> sources{{{part.head, gpu::head_bytes},
                                         {part.tail != 0 ? part.tail : part.life, gpu::tail_bytes},
                                         {part.life, sizeof(Float2)}}};
    pass_ = std::make_unique<StreamPass<world::SpriteJob>>(
        world.device(), part, world::with_sprites(shaders::sprite_streams), sources, 3);
  }
  return pass_->run(world::sprite_job(std::get<ParticlesDef>(world.definition(pool)), part, lead));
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
      const auto parts = std::bit_cast<std::array<Vertex, 3>>(sprites[i]);
      for (std::size_t k = 0; k < parts.size(); ++k) streams_[k][first + i] = parts[k];
    }
  }
  Streams addresses{};
  for (std::size_t k = 0; k < addresses.size(); ++k)
    addresses[k] = reinterpret_cast<std::uintptr_t>(streams_[k].data());
  return addresses;
}

}  // namespace billow::web
