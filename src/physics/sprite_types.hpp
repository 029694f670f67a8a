// The values of the formula that says how a particle of a pool is drawn.
#pragma once

#include "physics/types.hpp"

namespace billow::physics {

// Lengths are in metres, or in px for 2D particles. Colours are display values.
template <class T>
struct SpriteLook {
  Vec3<T> colour;
  T opacity;
  Vec3<T> end_colour;
  T end_opacity;
  T size, end_size;
  T by_life;             // 1, or 0 where the speed counts
  T inverse_full_speed;  // 0 where the age counts
  T streak;              // s
  T lead;                // s, as FrameClock::lead
  T spare, padding;
  BILLOW_FIELDS(SpriteLook, colour, opacity, end_colour, end_opacity, size, end_size, by_life,
                inverse_full_speed, streak, lead, spare, padding)
};

template <class T>
struct Sprite {
  Vec3<T> position;
  T size;
  Vec3<T> trail;  // from the position to the streak's other end
  T speed;
  Vec3<T> colour;
  T opacity;
  BILLOW_FIELDS(Sprite, position, size, trail, speed, colour, opacity)
};

}  // namespace billow::physics
