#include "world/harness.hpp"

#include "world/ledger.hpp"
#include "world/meshes.hpp"

namespace billow::world {

Harness::Harness(const ClothDef& def, const prepare::Cloth& cloth)
    : cloth_(cloth),
      dressed_(Affine::of(Rotation::from_degrees(def.rotate), to_point(def.translate)) *
               Affine{.origin = cloth.surface.center}),
      pinned_(dressed_) {
  for (const std::uint32_t pin : cloth.pins) {
    pins_center_ =
        pins_center_ + cloth.surface.positions[pin] * (1 / static_cast<double>(cloth.pins.size()));
  }
}

void Harness::fit(Fittings& fittings, const ClothDef& def) {
  use(fittings.fit(def, cloth_, nullptr, {}), 1);
  move_guide(true);
}

void Harness::fit(Fittings& fittings, const ClothDef& def, const Collider& wearer) {
  const Affine undress = wearer.dressing_place().inverse().value_or(Affine{});
  use(fittings.fit(def, cloth_, &wearer.def(), undress * dressed_), wearer.now().skin.size());
  undress_ = undress;
  place_ = wearer.dressing_place();
  std::ranges::fill(skin_, identity_matrix);
}

void Harness::use(std::shared_ptr<const Fitting> fitting, std::size_t joints) {
  for (std::vector<Matrix>* matrices : {&skin_, &guide_from_, &guide_to_})
    matrices->resize(joints, identity_matrix);
  fitting_ = std::move(fitting);
  from_guide_ = fitting_->onto.inverse().value_or(Affine{});
}

void Harness::keep(Ledger& ledger, Fittings& fittings, const ClothDef& def) {
  // What it was fitted to, which may have gone since.
  std::optional<Fitting> made;
  if (fitting_) made = *fitting_;
  if (ledger.has(made)) {
    if (ledger.has(made->shape)) ledger.at_most(*made->shape, Shape::mesh);
    ledger.share(made->body);
    ledger.reals(made->onto);
    if (ledger.restoring()) {
      const ColliderDef wearer{.shape = made->shape.value_or(Shape{}), .mesh = made->body};
      const auto fitting = fittings.fit(def, cloth_, made->shape ? &wearer : nullptr, made->onto);
      use(fitting, fitting->body && fitting->body->rig ? fitting->body->rig->joints.size() : 1);
    }
  }
  if (ledger.restoring()) pin_keys_.reset();
  ledger.reals(pinned_, undress_, place_);
  ledger.sized(skin_, guide_to_);
}

bool Harness::take(const Collider::Stance& stance) {
  if (stance.place == place_ && std::ranges::equal(stance.skin, skin_)) return false;
  if (!accepts(pinned_, stance)) return false;
  place_ = stance.place;
  std::ranges::copy(stance.skin, skin_.begin());
  return true;
}

bool Harness::move_pins(const Float3& rotation, Point offset) {
  if (const std::pair keys(rotation, offset); std::exchange(pin_keys_, keys) == keys) return false;
  const Point center = dressed_(pins_center_);
  const Affine moved =
      Affine::carrying(center, center + offset, Rotation::from_degrees(rotation)) * dressed_;
  if (moved == pinned_ || !accepts(moved, {place_, skin_})) return false;
  pinned_ = moved;
  return true;
}

bool Harness::accepts(const Affine& pinned, const Collider::Stance& stance) {
  stranded_ = false;
  if (!fitting_) return true;
  const Affine unpose = undress_ * pinned;
  const double radius =
      prepare::length(unpose.origin) + prepare::length(unpose.x) * cloth_.surface.size;
  if (surely_near(radius, stance.skin, stance.place)) return true;
  for (std::size_t vertex = 0; vertex < fitting_->guide->size(); ++vertex) {
    const prepare::GuidePoint& point = (*fitting_->guide)[vertex];
    const Point p = stance.place(skinned(unpose(cloth_.surface.positions[vertex]),
                                         {point.joints, point.weights}, stance.skin));
    stranded_ |= prepare::length(p) > max_magnitude;
  }
  return !stranded_;
}

Point Harness::position(std::uint32_t vertex) const {
  const Point p = unposed(vertex);
  if (!fitting_) return p;
  const prepare::GuidePoint& point = (*fitting_->guide)[vertex];
  return place_(skinned(p, {point.joints, point.weights}, skin_));
}

Affine Harness::frame() const {
  return place_ * Affine::of(skin_[fitting_ ? fitting_->main_joint : 0]) * undress_ * pinned_;
}

Affine Harness::rigid_frame() const {
  const Affine whole = frame();
  return Affine::carrying(pins_center_, whole(pins_center_), whole.rotation());
}

void Harness::move_guide(bool jumped) {
  if (!fitting_) return;
  guide_from_.swap(guide_to_);
  const Matrix place = place_.matrix();
  const Matrix shift = (undress_ * pinned_ * from_guide_).matrix();
  for (std::size_t i = 0; i < skin_.size(); ++i)
    guide_to_[i] = product(place, product(skin_[i], shift));
  if (jumped) guide_from_ = guide_to_;
}

}  // namespace billow::world
