// The experiments that cloth is validated with, all at default substeps. Each runs until the cloth
// has settled, and gives what a laboratory would measure.
#pragma once

#include <vector>

#include "support/sheets.hpp"

namespace billow::test {

inline constexpr double standard_gravity = 9.81;  // m/s²

struct Rig {
  WorldOptions options;
  Meshing meshing = Meshing::regular;
};

// Points along a strip's middle line: how far out, and how far up.
using Profile = std::vector<std::array<double, 2>>;

// A strip clamped level, with `load` = ρ g L³ / D. In units of its length, from the clamp.
Profile cantilever(const Rig& rig, double load);

// How much longer a strip of 1 m and 0.2 kg/m² hangs, in metres.
double hanging_strip(const Rig& rig, WarpWeft stretch, bool along_warp = false);

// A limp strip of `length` metres whose ends are brought to 1 m apart. In metres, from one end.
Profile catenary(const Rig& rig, double length);

// The acceleration of a patch on a slope with a friction of 0.5, in m/s².
double incline(const Rig& rig, double degrees);

// Cusick's drape coefficient: a disc of 30 cm on a support of 18 cm.
double drape_coefficient(const Rig& rig, FabricPreset fabric);

// The exact answers.
Profile elastica(double load);
Profile exact_catenary(double length);
double exact_incline(double degrees);

double largest_speed(World& world, Body body);

}  // namespace billow::test
