// The skeletons of the built-in meshes, and their clips.
#include <algorithm>

#include "world/shapes/cages.hpp"

namespace billow::world::shapes {
namespace {

constexpr Point hip_joint{0.095, 0.88, 0};
constexpr Point knee{0.1, 0.49, 0.006};
constexpr Point ankle{0.1, 0.09, -0.008};
constexpr Point pelvis{0, 0.95, 0};

// At rest no joint is turned, so its place gives its inverse bind matrix.
void add_joint(Rig& rig, std::string name, int parent, Point place) {
  Joint joint{.name = std::move(name), .parent = parent, .translation = to_float3(place)};
  for (int axis = 0; axis < 3; ++axis) {
    joint.inverse_bind[12 + axis] = -joint.translation[axis];
    if (parent >= 0) joint.translation[axis] += rig.joints[parent].inverse_bind[12 + axis];
  }
  rig.joints.push_back(std::move(joint));
}

// Collects poses, each of which must set the same tracks in the same order.
class Recorder {
 public:
  explicit Recorder(const char* name) : clip_{.name = name} {}

  void start_pose(double time) {
    time_ = static_cast<float>(time);
    next_ = 0;
  }
  void move(int joint, Point place) { add(joint, Channel::translation, place); }
  void turn(int joint, const Rotation& rotation) {
    add(joint, Channel::rotation, rotation.vector).push_back(static_cast<float>(rotation.scalar));
  }
  Clip clip() && { return std::move(clip_); }

 private:
  std::vector<float>& add(int joint, Channel channel, Point value) {
    if (next_ == clip_.tracks.size()) clip_.tracks.push_back({.joint = joint, .channel = channel});
    Track& track = clip_.tracks[next_++];
    track.times.push_back(time_);
    for (const float number : to_float3(value)) track.values.push_back(number);
    return track.values;
  }

  Clip clip_;
  float time_ = 0;
  std::size_t next_ = 0;
};

// In degrees about x, y and z. A positive turn about x swings a hanging limb backwards.
Rotation turned(double x, double y = 0, double z = 0) {
  return Rotation::about({0, y * degree, 0}) * Rotation::about({x * degree, 0, 0}) *
         Rotation::about({0, 0, z * degree});
}

// Of a phase in cycles.
double wave(double phase) {
  return std::cos(360 * degree * phase);
}

// 1 at whole phases, and near 0 between them.
double bump(double phase, double sharpness) {
  return std::exp(sharpness * (wave(phase) - 1));
}

// Angles in degrees. A cycle starts as the left heel lands.
struct Gait {
  const char* name;
  double period;  // s
  double thigh_mean, thigh_swing;
  double knee_least, knee_stance, knee_swing, knee_sharpness;
  double toe_off, arm_swing, elbow;
  double lean, twist;
  double height, bounce, highest;  // of the pelvis above its rest, m, and the phase of its peak
};

constexpr Gait walk{"Walk", 1.1, 7, 19, 4, 12, 52, 3.2, 38, 15, 18, 2, 5, -0.013, 0.0105, 0.205};
constexpr Gait run{"Run", 0.7, 13, 29, 12, 24, 78, 1.7, 75, 30, 78, 9, 8, -0.022, 0.022, 0.42};

Clip stride(const Gait& gait) {
  constexpr int keys = 48;
  Recorder recorder(gait.name);
  for (int key = 0; key <= keys; ++key) {
    recorder.start_pose(gait.period * key / keys);
    const double cycle = static_cast<double>(key % keys) / keys;
    const double twist = -gait.twist * wave(cycle);
    recorder.move(hips,
                  pelvis + Point{0.012 * wave(cycle - 0.28),
                                 gait.height + gait.bounce * wave(2 * (cycle - gait.highest)), 0});
    recorder.turn(hips, turned(0, twist));
    recorder.turn(spine, turned(gait.lean, -twist));
    recorder.turn(chest, turned(0, -twist));
    recorder.turn(head, turned(-gait.lean / 2, twist));
    for (const int offset : {0, side_joints}) {
      const double side = offset == 0 ? 1 : -1;
      const double phase = cycle + (offset == 0 ? 0 : 0.5);
      const double hip = -gait.thigh_mean - gait.thigh_swing * wave(phase + 0.06);
      const double bend = gait.knee_least + gait.knee_stance * bump(phase - 0.15, 5) +
                          gait.knee_swing * bump(phase - 0.7, gait.knee_sharpness);
      // Against the ground: the heel lands first, and the toes leave last.
      const double sole =
          gait.toe_off * bump(phase - 0.66, gait.knee_sharpness + 1) - 14 * bump(phase + 0.03, 8);
      recorder.turn(thigh + offset, turned(hip, -twist));
      recorder.turn(shin + offset, turned(bend));
      recorder.turn(foot + offset, turned(sole - hip - bend));
      // The arms stay wide of the skirt.
      recorder.turn(upper_arm + offset, turned(gait.arm_swing * wave(phase), 0, -19 * side));
      const Point hinge{std::cos(arm_angle), side * std::sin(arm_angle), 0};
      recorder.turn(forearm + offset,
                    Rotation::about(hinge * ((8 * wave(phase) - gait.elbow) * degree)));
    }
  }
  return std::move(recorder).clip();
}

}  // namespace

Rig figure_rig() {
  Rig rig;
  add_joint(rig, "hips", -1, pelvis);
  add_joint(rig, "spine", hips, {0, 1.1, 0});
  add_joint(rig, "chest", spine, {0, 1.24, 0});
  add_joint(rig, "head", chest, {0, 1.51, 0});
  for (const int offset : {0, side_joints}) {
    const auto add = [&](const char* name, int parent, Point place) {
      add_joint(rig, std::string(name) + (offset == 0 ? ".l" : ".r"), parent,
                {offset == 0 ? place.x : -place.x, place.y, place.z});
    };
    add("thigh", hips, hip_joint);
    add("shin", thigh + offset, knee);
    add("foot", shin + offset, ankle);
    add("upper_arm", chest, shoulder);
    add("forearm", upper_arm + offset, along_arm(upper_arm_length));
  }
  rig.clips.push_back(stride(walk));
  rig.clips.push_back(stride(run));
  return rig;
}

Rig wringer_rig() {
  constexpr int keys = 120;
  constexpr double period = 10;  // s, there and back
  Rig rig;
  add_joint(rig, "bar.l", -1, {wringer_reach, 0, 0});
  add_joint(rig, "bar.r", -1, {-wringer_reach, 0, 0});
  Recorder recorder("Twist");
  for (int key = 0; key <= keys; ++key) {
    recorder.start_pose(period * key / keys);
    const double wound = (1 - wave(static_cast<double>(key) / keys)) / 2;
    for (const int bar : {0, 1}) {
      const double side = bar == 0 ? 1 : -1;
      // Twisting shortens a towel, so the bars close in.
      recorder.move(bar, {side * (wringer_reach - 0.15 * std::sqrt(wound)), 0, 0});
      recorder.turn(bar, turned(side * 360 * wound));
    }
  }
  rig.clips.push_back(std::move(recorder).clip());
  return rig;
}

}  // namespace billow::world::shapes
