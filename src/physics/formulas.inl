// Every formula. Include physics/contact_types.hpp first, then this file inside the namespace that
// defines the number type: Highway compiles that namespace once for each instruction set, so these
// files have no include guards and no namespace of their own.
//
// A number type T has a constructor from float, + - * /, < and >, and the functions mul_add, min,
// max, abs, floor, inverse_sqrt, rough_inverse (good to 11 bits), sin, differ and select. Its
// comparisons give a Mask<T>, which has &. Formulas are straight-line code: select evaluates both
// sides, so both must be finite.

using physics::Affine;
using physics::Bump;
using physics::ClothStep;
using physics::Collider;
using physics::Contact;
using physics::Corners;
using physics::Crossing;
using physics::FaceFrame;
using physics::Facet;
using physics::Four;
using physics::Goal;
using physics::Hinges;
using physics::LatticeStep;
using physics::Lie;
using physics::Look;
using physics::Moments;
using physics::Moving;
using physics::Particle;
using physics::ParticleStep;
using physics::Relaxed;
using physics::RigidMotion;
using physics::Shares;
using physics::Sweep;
using physics::SweptFace;
using physics::Tagged;
using physics::Tangent;
using physics::Vec2;
using physics::Vec3;
using physics::Weave;

#include "physics/vector_math.inl"

#include "physics/lattice.inl"
#include "physics/particles.inl"

#include "physics/bend.inl"
#include "physics/cloth_motion.inl"
#include "physics/contact.inl"
#include "physics/stretch.inl"

#include "physics/proximity.inl"

#include "physics/pairs.inl"
#include "physics/skin.inl"

#include "physics/mesh_contact.inl"
