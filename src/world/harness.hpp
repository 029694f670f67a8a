// Where skinning alone puts a cloth: its start, moved by the pin keys and then by its wearer.
#pragma once

#include "world/collider.hpp"
#include "world/fitting.hpp"

namespace billow::world {

class Harness {
 public:
  Harness(const ClothDef& def, const prepare::Cloth& cloth);

  // Makes a guide for a cloth that has no wearer.
  void fit(Fittings& fittings, const ClothDef& def);
  void fit(Fittings& fittings, const ClothDef& def, const Collider& wearer);
  // Null until it has been fitted.
  [[nodiscard]] const Fitting* fitting() const { return fitting_.get(); }
  [[nodiscard]] bool suits(const Collider& wearer) const {
    return fitting_ && skin_.size() == wearer.now().skin.size();
  }
  void keep(Ledger& ledger, Fittings& fittings, const ClothDef& def);

  // Both tell whether anything has changed. The stance is copied, so the wearer may go away. A
  // change that would take any vertex beyond max_magnitude is left out.
  bool take(const Collider::Stance& stance);
  bool move_pins(const Float3& rotation, Point offset);
  // The last change was left out.
  [[nodiscard]] bool is_stranded() const { return stranded_; }

  // In the wearer's own axes, before skinning.
  [[nodiscard]] Point unposed(std::uint32_t vertex) const {
    return undress_(pinned_(cloth_.surface.positions[vertex]));
  }
  // The wearer's stance, as it was last taken.
  [[nodiscard]] std::span<const Matrix> skin() const { return skin_; }
  [[nodiscard]] const Affine& place() const { return place_; }

  // In the world.
  [[nodiscard]] Point position(std::uint32_t vertex) const;
  [[nodiscard]] Point middle() const { return frame()({}); }
  // A rigid motion from the prepared surface to the world that is about right at the pins.
  [[nodiscard]] Affine rigid_frame() const;
  // From the prepared surface to where the definition places it.
  [[nodiscard]] const Affine& dressed() const { return dressed_; }

  // Brings the end of guide_motion() up to date. Unless it `jumped`, the old end is the new start.
  void move_guide(bool jumped);
  [[nodiscard]] SkinMotion guide_motion() const { return {guide_from_, guide_to_}; }

 private:
  [[nodiscard]] Affine frame() const;
  bool accepts(const Affine& pinned, const Collider::Stance& stance);
  void use(std::shared_ptr<const Fitting> fitting, std::size_t joints);

  std::optional<std::pair<Float3, Point>> pin_keys_;  // behind pinned_, if they are known
  const prepare::Cloth& cloth_;
  Affine dressed_;
  Point pins_center_{};  // on the prepared surface
  std::shared_ptr<const Fitting> fitting_;
  // A vertex goes through these in turn.
  Affine pinned_;   // as dressed_, and then the pin keys
  Affine undress_;  // to the wearer's own axes
  std::vector<Matrix> skin_{identity_matrix};
  Affine place_;
  Affine from_guide_;  // to the prepared surface
  std::vector<Matrix> guide_from_, guide_to_;
  bool stranded_ = false;
};

}  // namespace billow::world
