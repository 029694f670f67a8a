// Checking rigs, finding their parts by name, and sampling their clips.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "billow/character.hpp"

namespace billow::world {

// Of a mesh that has any of joints, weights and rig.
void validate_skin(const Mesh& mesh, std::string_view key);

// Throws "KEY "NAME" is not one of OWNER: ...", with the names that exist.
[[noreturn]] void reject_name(std::string_view key, std::string_view name, std::string_view owner,
                              std::vector<std::string_view> known);

// Null for the rest pose. Throws if the name is unknown.
const Clip* clip_of(const ColliderDef& def);

// Samples clips without allocating.
class Sampler {
 public:
  explicit Sampler(const Rig& rig);

  // As skin_matrices().
  void sample(const Clip* clip, double time, std::span<Matrix> out);

 private:
  // By Channel.
  using Local = std::array<std::array<float, 4>, 3>;

  const Rig& rig_;
  std::vector<Local> rest_;
  std::vector<Local> locals_;
};

}  // namespace billow::world
