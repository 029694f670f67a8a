// How a particle of a pool is drawn. Include physics/sprite_types.hpp first, and then this file
// after vector_math.inl.

using physics::Sprite;
using physics::SpriteLook;

template <class T>
BILLOW_FORMULA Sprite<T> sprite_of(Vec3<T> position, Vec3<T> velocity, T age, T lifetime,
                                   SpriteLook<T> look) {
  const T zero(0.0F);
  const T square = safe_square(velocity);
  const T speed = square * inverse_sqrt(square);
  // Nothing is drawn from before its birth.
  const T ago = min(look.lead, age);
  const T streak = min(look.streak, age - ago);
  const T spent = (age - ago) / max(lifetime, T(1e-9F));
  const T t = min(mul_add(spent, look.by_life, speed * look.inverse_full_speed), T(1.0F));
  const Mask<T> alive = age < lifetime;
  // Beyond any camera's reach, for materials that heed neither size nor opacity.
  const T far(1e12F);
  return {select(alive, mul_add(velocity, -ago, position), Vec3<T>{far, far, far}),
          select(alive, mul_add(look.end_size - look.size, t, look.size), zero),
          velocity * -streak,
          speed,
          mul_add(look.end_colour - look.colour, t, look.colour),
          select(alive, mul_add(look.end_opacity - look.opacity, t, look.opacity), zero)};
}
