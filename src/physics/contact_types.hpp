// The values of the formulas by which cloth meets cloth and mesh colliders. They work in contact
// space: the world, seen from a point near the first cloth.
#pragma once

#include "physics/cloth_types.hpp"

namespace billow::physics {

// A vertex and a triangle, or the ends of two edges.
template <class T>
struct Four {
  Vec3<T> a, b, c, d;
  BILLOW_FIELDS(Four, a, b, c, d)
};

// A number for each of four vertices. As the shares of a contact, those of its first side add up
// to 1 and those of its second to -1.
template <class T>
struct Shares {
  T a, b, c, d;
  BILLOW_FIELDS(Shares, a, b, c, d)
};

// The bounds of something at the start and at the end of a straight motion. In between it stays
// within their blend, so two things that travel together need not overlap however fast they are.
template <class T>
struct Sweep {
  Vec3<T> low_from, high_from, low_to, high_to;
  BILLOW_FIELDS(Sweep, low_from, high_from, low_to, high_to)
};

// A triangle in straight motion.
template <class T>
struct SweptFace {
  Corners<T> from, to;
  BILLOW_FIELDS(SweptFace, from, to)
};

// How a triangle lies, beside its neighbours.
template <class T>
struct Lie {
  Vec3<T> normal_from, normal_to;
  Vec3<T> middle;  // at the end of the motion
  Vec3<T> rest;    // the middle at rest
  BILLOW_FIELDS(Lie, normal_from, normal_to, middle, rest)
};

// Two sides that may touch in this substep.
template <class T>
struct Contact {
  Shares<T> shares;
  Vec3<T> normal;  // towards the first side
  T friction;
  Vec3<T> leeway;  // added to the sides' relative travel, which then must not point inwards, m
  T urgency;       // its claim on the vertices, against that of their other contacts
  BILLOW_FIELDS(Contact, shares, normal, friction, leeway, urgency)
};

// Where an edge passes through a triangle.
template <class T>
struct Crossing {
  T found;         // 1 or 0
  T along;         // the edge
  Vec3<T> shares;  // of the triangle's corners
  Vec3<T> escape;  // moving the edge this way shortens the line along which the cloths cut
  BILLOW_FIELDS(Crossing, found, along, shares, escape)
};

// A moving plane that stands for a mesh collider near one point of cloth. The point's distance is
// `dot(normal, p - velocity * time) + level`, with time from the start of the frame.
template <class T>
struct Tangent {
  Vec3<T> normal;
  T level;
  Vec3<T> velocity;
  T root_friction;
  BILLOW_FIELDS(Tangent, normal, level, velocity, root_friction)
};

// A Tangent::level that nothing reaches, and the score of a search that found nothing.
inline constexpr float out_of_reach = 1e18F;

// A triangle of cloth as the frame in which colliders beneath it are measured.
template <class T>
struct FaceFrame {
  Vec3<T> origin;
  Vec3<T> normal;      // away from the collider
  Vec3<T> to_b, to_c;  // give the shares of corners b and c
  Vec3<T> rises;       // of the corners along the normal, until the next look, m
  T size;              // m
  BILLOW_FIELDS(FaceFrame, origin, normal, to_b, to_c, rises, size)
};

// The point of a collider that comes nearest to a triangle of cloth from beneath.
template <class T>
struct Bump {
  T score;  // the least is the most urgent
  T height;
  Vec2<T> shares;  // of corners b and c
  Vec3<T> travel;  // until the next look
  BILLOW_FIELDS(Bump, score, height, shares, travel)
};

// A span of the frame over which a mesh collider is looked at once.
template <class T>
struct Look {
  T time;    // of its start, s
  T length;  // s
  BILLOW_FIELDS(Look, time, length)
};

// The three rows of a joint's matrix.
template <class T>
struct Affine {
  Tagged<T> x, y, z;
  BILLOW_FIELDS(Affine, x, y, z)
};

// What skinning alone makes of a vertex at the start and the end of a frame.
template <class T>
struct Goal {
  Vec3<T> from, to;
  Vec3<T> tip_from, tip_to;  // a point out along its normal
  T distance;                // the farthest that the vertex may be, m
  BILLOW_FIELDS(Goal, from, to, tip_from, tip_to, distance)
};

}  // namespace billow::physics
