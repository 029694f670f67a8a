#include "world/view_sprites.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "billow/error.hpp"
#include "billow/look.hpp"
#include "billow/particles.hpp"
#include "billow/sprites.hpp"
#include "gpu/shaders.hpp"

namespace billow {
namespace {

// The formula in floats, since viewers run it on every particle of every frame.
namespace single {

using physics::Vec2;
using physics::Vec3;
using std::max;
using std::min;

// clang-format off
float mul_add(float a, float b, float c) { return a * b + c; }
float inverse_sqrt(float a) { return 1 / std::sqrt(a); }
float select(bool condition, float yes, float no) { return condition ? yes : no; }
// clang-format on

#include "physics/vector_math.inl"

#include "physics/sprite.inl"

}  // namespace single

physics::Vec3<float> to_vec3(const Float3& v) {
  return {v[0], v[1], v[2]};
}

physics::SpriteLook<float> look_of(const ParticlesDef& def, float lead) {
  const bool by_life = def.look_by == LookBy::life;
  return {.colour = to_vec3(def.color),
          .opacity = def.opacity,
          .end_colour = to_vec3(def.end_color.value_or(def.color)),
          .end_opacity = def.end_opacity.value_or(def.opacity),
          .size = def.size,
          .end_size = def.end_size.value_or(def.size),
          .by_life = by_life ? 1.0F : 0.0F,
          .inverse_full_speed = by_life ? 0 : 1 / def.full_speed,
          .streak = def.streak,
          .lead = lead};
}

Sprite field_sprite(const ParticlesDef& def, const float* row, float lead) {
  Sprite sprite{.position = {row[0] - row[2] * lead, row[1] - row[3] * lead, 0},
                .size = def.size,
                .speed = std::hypot(row[2], row[3]),
                .opacity = 1};
  const float t = std::min(sprite.speed / std::max(def.max_speed, 1e-9F), 1.0F);
  for (int i = 0; i < 3; ++i) {
    sprite.colour[i] = std::lerp(look::particle_slow[i], look::particle_fast[i], t) *
                       std::lerp(look::particle_dimmest, 1.0F, t);
  }
  return sprite;
}

}  // namespace

void make_sprites(const ParticlesDef& def, std::span<const float> rows, std::span<Sprite> sprites,
                  float lead) {
  const bool pool = is_pool(def);
  const bool flat = def.dimensions == 2;
  const std::size_t columns = 2 * def.dimensions + (pool ? 2 : 0);
  if (rows.size() != columns * sprites.size())
    throw Error(ErrorKind::bad_input, "rows must hold a whole row for each sprite", "rows");
  const physics::SpriteLook<float> look = look_of(def, lead);
  for (std::size_t i = 0; i < sprites.size(); ++i) {
    const float* row = &rows[i * columns];
    if (!pool) {
      sprites[i] = field_sprite(def, row, lead);
      continue;
    }
    using Vec3 = physics::Vec3<float>;
    const Vec3 position{row[0], row[1], flat ? 0 : row[2]};
    const Vec3 velocity = flat ? Vec3{row[2], row[3], 0} : Vec3{row[3], row[4], row[5]};
    sprites[i] = std::bit_cast<Sprite>(
        single::sprite_of(position, velocity, row[columns - 2], row[columns - 1], look));
  }
}

world::SpriteJob world::sprite_job(const ParticlesDef& pool, const DevicePart& part, float lead) {
  return {.look = look_of(pool, lead),
          .offset = static_cast<std::uint32_t>(part.offset),
          .count = static_cast<std::uint32_t>(part.count),
          .dimensions = static_cast<std::uint32_t>(pool.dimensions)};
}

std::string world::with_sprites(std::string_view source) {
  return std::string(gpu::shaders::sprite_formulas)
      .append(gpu::shaders::sprite_state)
      .append(source);
}

}  // namespace billow
