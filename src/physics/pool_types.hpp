// The values of the formulas for pools of particles. 2D pools have z = 0, and px for metres.
#pragma once

#include "physics/contact_types.hpp"

namespace billow::physics {

// A row of the state table. Between its birth and its first step, a particle's age is minus the
// time into the frame at which it is born.
template <class T>
struct PoolRow {
  Vec3<T> position;
  Vec3<T> velocity;
  T age, lifetime;  // s
  BILLOW_FIELDS(PoolRow, position, velocity, age, lifetime)
};

// What a pool's particles share during a frame.
template <class T>
struct PoolStep {
  Vec3<T> gravity;
  T dt;  // s
  Vec3<T> wind;
  T gust_speed;
  Vec3<T> gust_turns;
  T drag;  // 1/s
  Vec3<T> box;
  T rebound;  // -damping
  Vec2<T> pointer;
  T reach_squared, push, softening;  // as in ParticleStep, for a step of one second
  T flat;                            // 1 in 2D
  T max_speed;
  T radius;
  T bounce;
  T root_friction;
  T skin;    // the least Flight::skin, m
  T sticky;  // 1 or 0
  BILLOW_FIELDS(PoolStep, gravity, dt, wind, gust_speed, gust_turns, drag, box, rebound, pointer,
                reach_squared, push, softening, flat, max_speed, radius, bounce, root_friction,
                skin, sticky)
};

template <class T>
struct Force {
  Vec3<T> position;
  T radius;
  Vec3<T> axis;
  T strength;     // m/s²
  Vec3<T> turns;  // the phases of turbulence
  T pull;
  T lift;
  T unused;
  Vec2<T> padding;
  BILLOW_FIELDS(Force, position, radius, axis, strength, turns, pull, lift, unused, padding)
};

// What is left of a particle's frame. Times count from the frame's start.
template <class T>
struct Flight {
  Vec3<T> position, velocity;  // at the start
  Vec3<T> travel, end_velocity;
  Vec3<T> pull;  // the acceleration of a particle at rest
  T start, end;  // s
  T skin;        // a gap that rounding cannot close, at which particles rest, m
  T clinging;    // 1 if it sticks to what it already touches
  // What it last slid on: travel along the vector must be at least the tag. Zeros are nothing.
  Tagged<T> wall;
  BILLOW_FIELDS(Flight, position, velocity, travel, end_velocity, pull, start, end, skin, clinging,
                wall)
};

template <class T>
struct Chord {
  Vec3<T> position, travel;
  BILLOW_FIELDS(Chord, position, travel)
};

// A plane, capsule or box. Its swing is the part of its spin that changes the space it fills.
template <class T>
struct Obstacle {
  Collider<T> solid;
  Vec3<T> swing_axis;
  T swing_rate;  // rad/s
  BILLOW_FIELDS(Obstacle, solid, swing_axis, swing_rate)
};

// The search along a flight for its first touch of one convex thing. It starts as zeros.
template <class T>
struct Approach {
  Vec3<T> normal;
  T gap;      // m
  T share;    // of the flight
  T outcome;  // 1 is a touch, -1 a miss, and 0 goes on
  BILLOW_FIELDS(Approach, normal, gap, share, outcome)
};

// Steps of that search. Each takes at least three quarters off the gap.
inline constexpr int most_approaches = 12;
// Touches of one particle in a frame. After the last it rides on the surface.
inline constexpr int most_touches = 6;

template <class T>
struct Touch {
  Vec3<T> position;  // of the particle
  Vec3<T> normal;
  Vec3<T> velocity;    // of the surface
  Vec3<T> carried;     // how far the surface takes a particle by the end of the flight
  Vec3<T> end_normal;  // by then
  T gap, share;
  T root_friction;
  BILLOW_FIELDS(Touch, position, normal, velocity, carried, end_normal, gap, share, root_friction)
};

// Values of Spout::shape. A point is a box of no size.
inline constexpr float box_spout = 0;
inline constexpr float sphere_spout = 1;
inline constexpr float mesh_spout = 2;

// An emitter during a run of births that are evenly spaced in time.
template <class T>
struct Spout {
  Vec3<T> position;  // at the start of the frame, as are the axes
  T first_time;      // s
  Vec3<T> velocity;
  T interval;  // s
  Vec3<T> x_axis;
  T shape;
  Vec3<T> y_axis;
  T outward;  // 1 or 0
  Vec3<T> turn_axis;
  T turn_rate;        // rad/s
  Vec3<T> extent;     // half the box, the radius, or the mesh's scale
  T inherit;          // share of the velocity
  Vec3<T> direction;  // along the axes, of length 1
  T cone;             // rad
  Vec2<T> speed, lifetime;
  BILLOW_FIELDS(Spout, position, first_time, velocity, interval, x_axis, shape, y_axis, outward,
                turn_axis, turn_rate, extent, inherit, direction, cone, speed, lifetime)
};

// A particle's random numbers, each in [0, 1).
template <class T>
struct Draws {
  Vec3<T> place;
  Vec2<T> bearing;  // from the middle of a sphere
  Vec2<T> aim;
  T speed, lifetime;
  BILLOW_FIELDS(Draws, place, bearing, aim, speed, lifetime)
};

}  // namespace billow::physics
