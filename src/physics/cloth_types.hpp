// The values of the cloth and contact formulas. Masses are areas: density is folded into the
// constants, so that every fabric can share what is prepared from a mesh.
#pragma once

#include "physics/types.hpp"

namespace billow::physics {

template <class T>
struct Corners {
  Vec3<T> a, b, c;
  BILLOW_FIELDS(Corners, a, b, c)
};

// The warp of a triangle is `warp.x * (b - a) + warp.y * (c - a)`, and likewise the weft. At rest
// they are at right angles and of length 1. All zeros is a triangle that does nothing.
template <class T>
struct Weave {
  Vec2<T> warp, weft;  // 1/m
  BILLOW_FIELDS(Weave, warp, weft)
};

// How a triangle bends. Member i of a vector belongs to corner i, or to the edge opposite.
template <class T>
struct Hinges {
  Vec3<T> cotangents;  // of the angles at rest
  T double_area;       // m²
  Vec3<T> shares;      // of each edge's fold that this triangle takes up; 0 at a border
  T stiffness;         // four times the area, or less for a sliver, m²
  BILLOW_FIELDS(Hinges, cotangents, double_area, shares, stiffness)
};

// A triangle's normal, and a number for each corner or edge.
template <class T>
struct Facet {
  Vec3<T> normal;
  Vec3<T> values;
  BILLOW_FIELDS(Facet, normal, values)
};

template <class T>
struct Relaxed {
  Vec3<T> offsets;
  Vec3<T> pushes;
  BILLOW_FIELDS(Relaxed, offsets, pushes)
};

// A vector and a number: one 16-byte record.
template <class T>
struct Tagged {
  Vec3<T> vector;
  T tag;
  BILLOW_FIELDS(Tagged, vector, tag)
};

// A vertex during a substep: it ends at `position + velocity * h + shift`.
template <class T>
struct Moving {
  Vec3<T> position;
  Vec3<T> velocity;
  Vec3<T> shift;  // kept apart, because it is often smaller than a position's last bit
  BILLOW_FIELDS(Moving, position, velocity, shift)
};

// Weighted sums over vertices, from which a rigid motion is fitted.
template <class T>
struct Moments {
  T weight;
  Vec3<T> first;     // x
  Vec3<T> momentum;  // v
  Vec3<T> angular;   // x × v
  Vec3<T> squares;   // x², y², z²
  Vec3<T> products;  // yz, zx, xy
  BILLOW_FIELDS(Moments, weight, first, momentum, angular, squares, products)
};

template <class T>
struct RigidMotion {
  Vec3<T> center;
  Vec3<T> velocity;
  Vec3<T> spin;      // rad/s
  Vec3<T> recenter;  // how far the cloth's own origin moves at the start of this frame
  T heaped;          // 1 if cloth or a bump pressed on it in the last frame, else 0
  BILLOW_FIELDS(RigidMotion, center, velocity, spin, recenter, heaped)
};

// A cloth's place among those that meet cloth, mesh colliders or painted limits. All zeros is none.
template <class T>
struct Member {
  Vec3<T> origin;  // of contact space, in the world
  T lightness;     // 1 / ρ, m²/kg
  T first_block;   // of 16 vertices, among the members'
  T guide_block;   // of 16 skinned vertices, or -1
  T backstop;      // m
  T slack;         // how far a vertex may stray from its course between two searches, m
  BILLOW_FIELDS(Member, origin, lightness, first_block, guide_block, backstop, slack)
};

// What a cloth's vertices share during a frame. A frame is a few rounds of substeps: bending and
// air act through an acceleration that is found once a round.
template <class T>
struct ClothStep {
  Vec3<T> compliance;  // 2 ρ / (stiffness h²) for warp, weft and shear, 1/m²
  T h;                 // length of a substep, s
  Vec3<T> gravity;
  T inverse_h;
  Vec3<T> wind;
  T gust_speed;
  Vec3<T> gust_turns;  // phase of the gusts along each axis
  T drag;              // air density * drag coefficient / (2 ρ), 1/m
  Vec3<T> base;        // where the cloth's origin started, in the world
  T cell;              // the origin moves by multiples of this power of two, m
  T substeps;          // in the frame; 0 for no cloth
  T round;             // substeps in a round
  T rigidity;          // bend / ρ, m⁴/s²
  T look_ahead;        // bending sees the positions of this much later, s
  T tether_give;       // strain for each metre of cloth that hangs below, 1/m
  T tether_reach;      // the farthest that a vertex is from the pins, m
  T margin;            // kept from colliders, m
  T root_friction;     // square root of the fabric's friction
  T damping;           // share of the motion lost in this frame
  T frame_rate;        // 1/s
  T held;              // 1 if any vertex is pinned or grabbed
  T least_radius;      // of a collider that cannot slip between the vertices, m
  Vec3<T> down;        // along gravity, of length 1 or 0
  T least_speed;       // a vertex that begins a frame slower than this is at rest, m/s
  Vec3<T> kick;        // added to every free vertex's velocity as the frame begins, m/s
  T stage;             // which contact solver steps it, from 1; 0 for none
  Member<T> member;
  Vec3<T> padding;
  T carried;  // the share of a vertex's tug that the next substep starts with
  BILLOW_FIELDS(ClothStep, compliance, h, gravity, inverse_h, wind, gust_speed, gust_turns, drag,
                base, cell, substeps, round, rigidity, look_ahead, tether_give, tether_reach,
                margin, root_friction, damping, frame_rate, held, least_radius, down, least_speed,
                kick, stage, member, padding, carried)
};

// Values of Collider::shape. A sphere is a capsule of no length.
inline constexpr float plane_shape = 0;
inline constexpr float capsule_shape = 1;
inline constexpr float box_shape = 2;

// A solid as in billow::Solid, and how it moves during the frame.
template <class T>
struct Collider {
  Vec3<T> center;
  T shape;
  Vec3<T> x_axis;
  T radius;
  Vec3<T> y_axis;
  T root_friction;
  Vec3<T> half_size;
  T spin_rate;  // rad/s
  Vec3<T> velocity;
  T unused;
  Vec3<T> spin_axis;  // of length 1, or 0
  T padding;
  BILLOW_FIELDS(Collider, center, shape, x_axis, radius, y_axis, root_friction, half_size,
                spin_rate, velocity, unused, spin_axis, padding)
};

}  // namespace billow::physics
