// Every formula. Include physics/types.hpp first, then this file inside the namespace that defines
// the number type: Highway compiles that namespace once for each instruction set, so these files
// have no include guards and no namespace of their own.
//
// A number type T has a constructor from float, + - * /, < and >, and the functions mul_add, min,
// max, floor, inverse_sqrt, sin, differ and select. Its comparisons give a Mask<T>, which has &.
// Formulas are straight-line code: select evaluates both sides, so both must be finite.

using physics::LatticeStep;
using physics::Particle;
using physics::ParticleStep;
using physics::Vec2;
using physics::Vec3;

#include "physics/vector_math.inl"

#include "physics/lattice.inl"
#include "physics/particles.inl"
