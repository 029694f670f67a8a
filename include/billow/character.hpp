// Skeletons and their clips, as glTF has them. See docs/characters.md.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "billow/bodies.hpp"

namespace billow {

inline constexpr int max_joints = 65'536;

// 4 x 4, column after column, as in glTF and three.js.
using Matrix = std::array<float, 16>;
inline constexpr Matrix identity_matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// Any node that moves vertices, or carries one that does.
struct Joint {
  std::string name{};
  int parent = -1;  // an earlier joint, or -1
  // Relative to the parent, wherever no track of the clip says otherwise.
  Float3 translation{};
  std::array<float, 4> rotation{0, 0, 0, 1};  // x, y, z, w
  Float3 scale{1, 1, 1};
  Matrix inverse_bind = identity_matrix;  // from Mesh::positions to the joint's own axes
};

enum class Channel : std::uint8_t { translation, rotation, scale };
enum class Interpolation : std::uint8_t { step, linear, cubic };

struct Track {
  int joint = 0;
  Channel channel = Channel::translation;
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times{};  // ascending, s
  // Three numbers a key, or four of a rotation. A cubic key is its in-tangent, value and
  // out-tangent.
  std::vector<float> values{};
};

struct Clip {
  std::string name{};
  std::vector<Track> tracks{};
};

struct Rig {
  std::vector<Joint> joints{};
  std::vector<Clip> clips{};
};

// The time of the last key, s.
double duration(const Clip& clip);

// For each joint, what takes Mesh::positions to where they are `time` seconds into the clip.
// Without a clip the joints are at rest.
std::vector<Matrix> skin_matrices(const Rig& rig, const Clip* clip = nullptr, double time = 0);

// x, y, z of each vertex. A mesh without joints takes one matrix.
std::vector<float> skinned_positions(const Mesh& mesh, std::span<const Matrix> matrices);

}  // namespace billow
