#include "world/rigs.hpp"

#include <algorithm>
#include <cmath>

#include "world/meshes.hpp"
#include "world/values.hpp"

namespace billow {
namespace world {
namespace {

using Four = std::array<float, 4>;

std::string quoted(std::string_view name) {
  return '"' + std::string(name.substr(0, 80)) + '"';
}

bool all_finite(std::span<const float> numbers) {
  return std::ranges::all_of(
      numbers, [](float number) { return std::abs(number) <= static_cast<float>(max_magnitude); });
}

// What is wrong with a track, or null.
const char* fault_of(const Track& track, std::size_t joints) {
  if (track.joint < 0 || static_cast<std::size_t>(track.joint) >= joints) return "names no joint";
  if (track.channel > Channel::scale || track.interpolation > Interpolation::cubic)
    return "has an unknown channel or interpolation";
  if (track.times.empty()) return "has no keys";
  const std::size_t width = track.channel == Channel::rotation ? 4 : 3;
  const std::size_t parts = track.interpolation == Interpolation::cubic ? 3 : 1;
  if (track.values.size() != track.times.size() * width * parts)
    return "has the wrong number of values for its times";
  if (!all_finite(track.times) || !all_finite(track.values))
    return "has a number that is not finite";
  return std::ranges::is_sorted(track.times) ? nullptr : "has times that do not ascend";
}

void validate_rig(const Rig& rig, std::string_view key) {
  if (rig.joints.empty() || rig.joints.size() > max_joints) {
    reject(key, "must have a rig of 1 to " + std::to_string(max_joints) + " joints, not " +
                    std::to_string(rig.joints.size()));
  }
  for (int i = 0; i < std::ssize(rig.joints); ++i) {
    const Joint& joint = rig.joints[i];
    const auto refuse = [&](const char* fault) {
      reject(key, "has joint " + std::to_string(i) + ", " + quoted(joint.name) + ", " + fault);
    };
    if (joint.parent < -1 || joint.parent >= i) refuse("whose parent is not an earlier joint");
    if (!all_finite(joint.translation) || !all_finite(joint.rotation) || !all_finite(joint.scale) ||
        !all_finite(joint.inverse_bind))
      refuse("with a number that is not finite");
  }
  for (const Clip& clip : rig.clips) {
    for (const Track& track : clip.tracks) {
      if (const char* fault = fault_of(track, rig.joints.size())) {
        reject(key, "has clip " + quoted(clip.name) + ", whose track " +
                        std::to_string(&track - clip.tracks.data()) + " " + fault);
      }
    }
  }
}

// sin(share θ) / sin θ from cos θ. Neighbouring keys are usually so close that four terms of its
// series (Eberly, "A fast and accurate algorithm for computing SLERP") reach float32's last bit.
float slerp_weight(float share, float cosine) {
  if (cosine < 0.95F) {
    const float angle = std::acos(cosine);
    return std::sin(share * angle) / std::sin(angle);
  }
  const auto term = [&](float i) {
    return (share * share - i * i) * ((cosine - 1) * (1 / (i * (2 * i + 1))));
  };
  return share * (1 + term(1) * (1 + term(2) * (1 + term(3) * (1 + term(4)))));
}

// The last key at or before `time`, which lies between the first and the last.
std::size_t key_before(std::span<const float> times, double time) {
  // Most tracks are sampled evenly.
  const auto guess =
      static_cast<std::size_t>((time - times.front()) / (double{times.back()} - times.front()) *
                               static_cast<double>(times.size() - 1));
  if (guess + 1 < times.size() && times[guess] <= time && time < times[guess + 1]) return guess;
  return std::upper_bound(times.begin(), times.end(), time) - times.begin() - 1;
}

// As appendix C of the glTF 2.0 specification has it. Rotations are normalised where they are used.
template <std::size_t width>
void sample_track(const Track& track, double time, Four& out) {
  const bool cubic = track.interpolation == Interpolation::cubic;
  const auto value = [&](std::size_t key) {
    return &track.values[width * (cubic ? 3 * key + 1 : key)];
  };
  // A time that rounds to a key's is that key's, or a step would come a frame late.
  const auto rounded = static_cast<float>(time);
  if (rounded < track.times.front() || rounded >= track.times.back()) {
    std::copy_n(value(rounded < track.times.front() ? 0 : track.times.size() - 1), width,
                out.begin());
    return;
  }
  const std::size_t key = key_before(track.times, rounded);
  const float* a = value(key);
  const float* b = value(key + 1);
  const float interval = track.times[key + 1] - track.times[key];
  const float t = std::clamp(static_cast<float>(time - track.times[key]) / interval, 0.0F, 1.0F);
  if (track.interpolation == Interpolation::step) {
    std::copy_n(a, width, out.begin());
  } else if (cubic) {
    const float rise = t * t * (3 - 2 * t);
    const float leaving = interval * t * (1 - t) * (1 - t);
    const float arriving = interval * t * t * (t - 1);
    for (std::size_t i = 0; i < width; ++i)
      out[i] = a[i] + rise * (b[i] - a[i]) + leaving * a[width + i] + arriving * (b - width)[i];
  } else if constexpr (width == 4) {
    const float cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    const float near = std::min(std::abs(cosine), 1.0F);
    const float of_a = slerp_weight(1 - t, near);
    const float of_b = std::copysign(slerp_weight(t, near), cosine);
    for (std::size_t i = 0; i < 4; ++i) out[i] = of_a * a[i] + of_b * b[i];
  } else {
    for (std::size_t i = 0; i < 3; ++i) out[i] = a[i] + t * (b[i] - a[i]);
  }
}

Matrix matrix_of(const Four& translation, const Four& rotation, const Four& scale) {
  const auto [x, y, z, w] = rotation;
  const float square = x * x + y * y + z * z + w * w;
  const float s = square > 1e-30F ? 2 / square : 0;
  // clang-format off
  return {scale[0] * (1 - s * (y * y + z * z)), scale[0] * s * (x * y + z * w), scale[0] * s * (x * z - y * w), 0,
          scale[1] * s * (x * y - z * w), scale[1] * (1 - s * (x * x + z * z)), scale[1] * s * (y * z + x * w), 0,
          scale[2] * s * (x * z + y * w), scale[2] * s * (y * z - x * w), scale[2] * (1 - s * (x * x + y * y)), 0,
          translation[0], translation[1], translation[2], 1};
  // clang-format on
}

void validate_influences(const Mesh& mesh, std::string_view key, std::size_t joints) {
  const std::size_t numbers = mesh.positions.size() / 3 * 4;
  if (mesh.joints.size() != numbers || mesh.weights.size() != numbers)
    reject(key, "must have four joints and four weights for each vertex, and a rig, or none");
  for (std::size_t i = 0; i < numbers; ++i) {
    if (mesh.joints[i] >= joints) {
      reject(key, "has joint " + std::to_string(mesh.joints[i]) + " at vertex " +
                      std::to_string(i / 4) + ", but only " + std::to_string(joints) + " joints");
    }
    if (mesh.weights[i] < 0 || !all_finite({&mesh.weights[i], 1})) {
      reject(key, "has the weight " + format_number(mesh.weights[i]) + " at vertex " +
                      std::to_string(i / 4) + "; weights must be finite and not negative");
    }
  }
}

}  // namespace

void validate_skin(const Mesh& mesh, std::string_view key) {
  if (!mesh.rig) reject(key, "has joints or weights, but no rig");
  validate_rig(*mesh.rig, key);
  validate_influences(mesh, key, mesh.rig->joints.size());
}

void reject_name(std::string_view key, std::string_view name, std::string_view owner,
                 std::vector<std::string_view> known) {
  constexpr std::size_t most_listed = 200;
  std::erase(known, "");
  std::string text = quoted(name) + " is not one of " + std::string(owner) + ": ";
  for (std::size_t i = 0; i < std::min(known.size(), most_listed); ++i)
    text += (i > 0 ? ", " : "") + quoted(known[i]);
  if (known.size() > most_listed)
    text += " and " + std::to_string(known.size() - most_listed) + " more";
  reject(key, known.empty() ? text + "there are none" : text);
}

const Clip* clip_of(const ColliderDef& def) {
  if (def.shape != Shape::mesh || def.clip.empty()) return nullptr;
  const std::span<const Clip> clips =
      def.mesh->rig ? def.mesh->rig->clips : std::span<const Clip>();
  const auto found = std::ranges::find(clips, def.clip, &Clip::name);
  if (found != clips.end()) return &*found;
  std::vector<std::string_view> names;
  for (const Clip& clip : clips) names.emplace_back(clip.name);
  reject_name("clip", def.clip, "the mesh's clips", names);
}

Sampler::Sampler(const Rig& rig) : rig_(rig), locals_(rig.joints.size()) {
  for (const Joint& joint : rig.joints) {
    const auto [x, y, z] = joint.translation;
    rest_.push_back(
        {{{x, y, z}, joint.rotation, {joint.scale[0], joint.scale[1], joint.scale[2]}}});
  }
}

void Sampler::sample(const Clip* clip, double time, std::span<Matrix> out) {
  std::ranges::copy(rest_, locals_.begin());
  for (const Track& track : clip != nullptr ? clip->tracks : std::span<const Track>()) {
    Four& channel = locals_[track.joint][static_cast<std::size_t>(track.channel)];
    if (track.channel == Channel::rotation) {
      sample_track<4>(track, time, channel);
    } else {
      sample_track<3>(track, time, channel);
    }
  }
  for (std::size_t i = 0; i < out.size(); ++i) {
    const Matrix local = matrix_of(locals_[i][0], locals_[i][1], locals_[i][2]);
    const int parent = rig_.joints[i].parent;
    out[i] = parent < 0 ? local : product(out[parent], local);
  }
  for (std::size_t i = 0; i < out.size(); ++i)
    out[i] = product(out[i], rig_.joints[i].inverse_bind);
}

}  // namespace world

double duration(const Clip& clip) {
  float last = 0;
  for (const Track& track : clip.tracks) {
    if (!track.times.empty()) last = std::max(last, track.times.back());
  }
  return last;
}

std::vector<Matrix> skin_matrices(const Rig& rig, const Clip* clip, double time) {
  if (!std::isfinite(time)) world::reject("time", "must be finite");
  world::validate_rig({rig.joints, {}}, "rig");
  for (const Track& track : clip != nullptr ? clip->tracks : std::span<const Track>()) {
    if (const char* fault = world::fault_of(track, rig.joints.size()))
      world::reject("clip", std::string("has a track that ") + fault);
  }
  std::vector<Matrix> matrices(rig.joints.size());
  world::Sampler(rig).sample(clip, std::clamp(time, -max_magnitude, max_magnitude), matrices);
  return matrices;
}

std::vector<float> skinned_positions(const Mesh& mesh, std::span<const Matrix> matrices) {
  const std::size_t joints = mesh.rig ? mesh.rig->joints.size() : 1;
  if (matrices.size() != joints) {
    world::reject("matrices", "must be " + std::to_string(joints) + ", one for each joint, not " +
                                  std::to_string(matrices.size()));
  }
  if (!mesh.joints.empty()) world::validate_influences(mesh, "mesh", joints);
  std::vector<float> positions(mesh.positions.size());
  for (std::size_t vertex = 0; vertex < positions.size() / 3; ++vertex) {
    const world::Point p = world::skinned(world::position_of(mesh, vertex),
                                          world::influences_of(mesh, vertex), matrices);
    std::ranges::copy(world::to_float3(p), &positions[3 * vertex]);
  }
  return positions;
}

}  // namespace billow
