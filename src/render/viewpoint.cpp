#include "billow/render/viewpoint.hpp"

namespace billow::render {

void Viewpoint::validate() const {
  const auto check = [](std::string_view name, Range range, std::optional<float> number) {
    if (number) billow::validate(Parameter{.name = name, .range = range}, double{*number});
  };
  constexpr Range any{-max_magnitude, max_magnitude};
  check("yaw", any, yaw);
  check("pitch", {-90, 90}, pitch);
  check("zoom", {0.001, 1000}, zoom);
  if (!bounds) return;
  bool ordered = bounds->low != bounds->high;
  for (int axis = 0; axis < 3; ++axis) {
    check("bounds", any, bounds->low[axis]);
    check("bounds", any, bounds->high[axis]);
    ordered = ordered && bounds->low[axis] <= bounds->high[axis];
  }
  if (ordered) return;
  throw Error(ErrorKind::bad_input, "bounds must be the lowest x, y, z, and then the highest",
              "bounds");
}

void Viewpoint::turn(OrbitCamera& camera) const {
  if (yaw) camera.yaw = *yaw * degree;
  if (pitch) camera.pitch = *pitch * degree;
}

void Viewpoint::frame(OrbitCamera& camera, const Bounds& bodies, Size size) const {
  camera.frame(bounds.value_or(bodies), size.floats());
  camera.distance /= zoom;
}

}  // namespace billow::render
