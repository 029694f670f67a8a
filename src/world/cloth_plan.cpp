#include "world/cloth_plan.hpp"

#include <algorithm>
#include <cmath>

#include "world/placement.hpp"

namespace billow::world {
namespace {

constexpr double earth_gravity = 9.81;  // m/s²
constexpr double air_density = 1.2;     // kg/m³

// Unless the user sets the substeps, cloth is made no stiffer than one that stretches this much
// under its own whole weight. That keeps a taut span's sag within 5%, and more would not show.
constexpr double least_strain = 0.003;
// Cells that a wave of stretch may cross in a substep. One sweep delivers the stiffness to about 4%
// at the first figure, and to 20% at the second, which serves where it is capped anyway.
constexpr double exact_courant = 0.6;
constexpr double loose_courant = 1;

// Carrying tugs over makes up for too few substeps, but takes away the damping that a sweep gives
// to waves of stretch. At a half none is left, and uneven frames keep cloth shaking.
constexpr double most_carried = 0.4;

// The most radians of the fastest ripple in a round. With the damping below, 1.69 is unstable.
constexpr double stable_ripple = 1.6;
// How far into the round bending looks ahead, beyond what is neutral. This damps ripples.
constexpr double ripple_damping = 0.2;

// In spacings of the mesh. At a half, two neighbours could just pass on either side.
constexpr double least_radius = 0.65;

float compliance_of(double inertia, double stiffness, double h) {
  return static_cast<float>(std::min(2 * inertia / (std::max(stiffness, 1e-30) * h * h), 1e20));
}

// Rounds of equal length, as far as the substeps allow.
double even_round(double substeps, double longest) {
  return std::ceil(substeps / std::ceil(substeps / std::clamp(std::floor(longest), 1.0, substeps)));
}

}  // namespace

Pace Pace::with(const Pace& other) const {
  if (substeps == 0 || *this == other) return other;
  const double most = std::max(substeps, other.substeps);
  return {most,
          even_round(most, std::min(round * most / substeps, other.round * most / other.substeps))};
}

ClothPlan plan_frame(const ClothDef& def, const prepare::Cloth& cloth, double dt, Pace pace) {
  const Fabric fabric = fabric_of(def);
  const double density = fabric.density;
  const double gravity = prepare::length(to_point(def.gravity));
  const double weight = density * std::max(gravity, earth_gravity);
  const double per_cell = std::sqrt(cloth.weaving.fineness);
  const double wind_speed = prepare::length(to_point(def.wind));

  // Substeps and rounds that each second needs.
  const double useful = weight * cloth.surface.size / least_strain;
  const double stiffest = std::max({fabric.stretch.warp, fabric.stretch.weft, 2 * fabric.shear});
  const double for_exact = per_cell * std::sqrt(stiffest / density) / exact_courant;
  const double for_sweeps =
      std::min(for_exact, per_cell * std::sqrt(useful / density) / loose_courant);
  // Contacts between cloths start afresh in each substep, so stiffer threads would force crossings.
  const double may_carry = def.self_collision ? 0 : most_carried;
  const double for_stretch = for_sweeps * std::sqrt(1 - may_carry);
  const double for_bend =
      std::sqrt(cloth.bending.sharpness * fabric.bend / density) / stable_ripple;
  // The air must not carry a ripple past more than a cell or two in a round.
  const double for_air = fabric.air > 0 ? per_cell * (wind_speed * (1 + def.gusts) + 3) / 2 : 0;

  const auto count = [&](double rate) { return std::max(std::ceil(rate * dt - 1e-6), 1.0); };
  const double wanted =
      def.substeps ? *def.substeps : count(std::max({for_stretch, for_bend, for_air}));
  const double substeps =
      std::max(std::min(wanted, std::max(std::floor(dt / shortest_substep), 1.0)), pace.substeps);
  const double h = dt / substeps;
  const double shortfall = std::pow((def.substeps ? for_exact : for_sweeps) * h, 2);
  const double carried = std::min(1 - 1 / std::max(shortfall, 1.0), may_carry);
  // A sweep finds only the part of the force that is not carried over.
  const double inertia = density / (1 - carried);
  // Tension speeds ripples up too, and a bending force that lags one of those keeps it shimmering.
  // A user who sets the substeps has chosen speed, and gets no more rounds for this than one in
  // six.
  const double load = weight + air_density * fabric.air * wind_speed * wind_speed / 8;  // N/m²
  double for_tension =
      2.5 * per_cell * std::sqrt(load * cloth.surface.size / density) / stable_ripple;
  if (def.substeps) for_tension = std::min(for_tension, 1 / (6.01 * h));
  const double rounds =
      def.substeps ? std::max(for_bend, for_tension) : std::hypot(for_bend, for_tension);
  const double round =
      pace.round > 0 ? pace.round : even_round(substeps, 1 / (std::max(rounds, for_air) * h));
  const double round_time = round * h;

  // Where the substeps are too few, bending is lowered to what is stable.
  const double bend = fabric.bend / std::max(std::pow(for_bend * round_time, 2), 1.0);
  const double cap = def.substeps ? HUGE_VAL : useful;
  // Shear at its limit makes hanging cloth chatter, so it is capped lower.
  const double shear = std::min<double>(fabric.shear, cap / 6);
  const double warp = std::min<double>(fabric.stretch.warp, cap);
  const double weft = std::min<double>(fabric.stretch.weft, cap);
  const double most = inertia / std::pow(per_cell * h, 2);
  const WarpWeft delivered(static_cast<float>(std::min(warp, most)),
                           static_cast<float>(std::min(weft, most)));

  // Tethers stand in for the stiffness that is not delivered. Where it is, they only catch jerks.
  const double softest = std::min(fabric.stretch.warp, fabric.stretch.weft);
  const double faithful = std::min(cap, inertia * std::pow(0.8 / (per_cell * h), 2));
  const double slack = 1 + 9 * std::clamp(faithful / softest - 1, 0.0, 1.0);

  // Rounding a correction to a position's last bit makes a little momentum from nothing, which
  // would add up to a drift. Speeds of that size are dropped, but never what a real force gives in
  // a frame.
  const double cell = std::exp2(std::ceil(std::log2(cloth.surface.size)));
  const double weakest_force =
      wind_speed > 0 ? 0 : (gravity > 0 ? std::min(gravity, earth_gravity) : earth_gravity) / 100;
  const double least_speed = std::min(4 * cell * 0x1p-24 / h, weakest_force * dt);

  const auto f = [](double number) { return static_cast<float>(number); };
  return {{.compliance = {compliance_of(inertia, warp, h), compliance_of(inertia, weft, h),
                          compliance_of(inertia, shear, h)},
           .h = f(h),
           .gravity = prepare::to_floats(to_point(def.gravity)),
           .inverse_h = f(1 / h),
           .wind = prepare::to_floats(to_point(def.wind)),
           .gust_speed = f(wind_speed * def.gusts),
           .drag = f(air_density * fabric.air / (2 * density)),
           .cell = f(cell),
           .substeps = f(substeps),
           .round = f(round),
           .rigidity = f(bend / density),
           .look_ahead = f((round_time - h) / 2 + ripple_damping * round_time),
           .tether_give = f(slack * weight / softest),
           .tether_reach = f(cloth.tethering.reach),
           .margin = fabric.thickness / 2,
           .root_friction = std::sqrt(fabric.friction),
           .damping = f(-std::expm1(-fabric.damping * dt)),
           .frame_rate = f(1 / dt),
           .least_radius =
               f(std::max(least_radius * cloth.weaving.spacing - fabric.thickness / 2, 0.0)),
           .down = prepare::to_floats(prepare::normalize(to_point(def.gravity))),
           .least_speed = f(least_speed),
           .carried = f(carried)},
          delivered,
          f(bend)};
}

}  // namespace billow::world
