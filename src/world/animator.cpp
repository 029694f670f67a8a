#include "world/animator.hpp"

#include <utility>

#include "world/ledger.hpp"

namespace billow::world {
namespace {

// Poses nearer than this share of the mesh's size, about a frame of walking, need no help.
constexpr double unseen_gap = 0.02;
constexpr double cross_fade = 0.3;  // s
constexpr double widest_fade = 10;  // in sizes of the mesh
// Frame times that add up to a clip's length must reach its last key, not wrap around.
constexpr double rounding = 1e-6;  // s

void move(const Affine& jump, std::span<Matrix> pose) {
  for (Matrix& matrix : pose) matrix = (jump * Affine::of(matrix)).matrix();
}

}  // namespace

Animator::Animator(const ColliderDef& def)
    : skeleton_(*def.mesh),
      fade_(skeleton_),
      before_(skeleton_.size(), identity_matrix),
      now_(before_),
      old_(before_),
      new_(before_),
      unbent_(before_) {
  if (def.mesh->rig) sampler_.emplace(*def.mesh->rig);
  reset(def);
}

void Animator::reset(const ColliderDef& def) {
  hosts_.clear();
  change_clip(def);
  jump();
}

void Animator::change_clip(const ColliderDef& def) {
  clip_ = clip_of(def);
  duration_ = clip_ != nullptr ? duration(*clip_) : 0;
  const bool wraps = def.loop && duration_ > 0 && def.clip_start > duration_;
  time_ =
      wraps ? std::fmod(def.clip_start, duration_) : std::min<double>(def.clip_start, duration_);
  changed_ = true;
  seamless_ = false;
}

void Animator::pose(std::span<const Matrix> matrices) {
  hosts_.resize(matrices.size());
  // Through Affine, which drops whatever the last row held.
  std::ranges::transform(matrices, hosts_.begin(),
                         [](const Matrix& matrix) { return Affine::of(matrix).matrix(); });
}

void Animator::jump() {
  if (std::exchange(changed_, false) || posed_by_host()) {
    fade_left_ = 0;
    sample(time_, now_);
  }
  before_ = now_;
}

bool Animator::undress(double seconds) {
  jump();
  std::ranges::fill(old_, identity_matrix);
  if (!sampler_ || skeleton_.gap(old_, now_) < 1e-5) return false;
  if (const Affine shift = skeleton_.shift(old_, now_); is_far(shift)) move(shift, old_);
  fade_.measure(old_, now_);
  fade_left_ = fade_time_ = seconds;
  before_ = now_ = old_;
  return true;
}

bool Animator::advance(double dt, double played, bool loop) {
  if (!sampler_) return false;
  before_.swap(now_);
  bool jumped = false;
  if (std::exchange(changed_, false) && !posed_by_host()) {
    old_ = before_;
    sample(time_, new_);
    jumped = cut(old_, new_);
  }
  time_ += played;
  if (!loop || duration_ == 0 || posed_by_host()) {
    time_ = std::min(time_, duration_);
  } else if (time_ > duration_ + rounding) {
    time_ = std::fmod(time_, duration_);
    if (!seamless_) {
      sample(duration_, old_);
      sample(0, new_);
      seamless_ = skeleton_.gap(old_, new_) <= unseen_gap;
    }
    if (!seamless_) {
      bend(old_);
      jumped |= cut(old_, new_);
    }
  }
  fade_left_ = fade_left_ > dt + rounding ? fade_left_ - dt : 0;
  sample(time_, now_);
  bend(now_);
  return jumped;
}

void Animator::keep(Ledger& ledger) {
  ledger.clock(time_);
  ledger.reals(fade_time_, fade_left_);
  ledger.require(fade_left_ >= 0 && fade_left_ <= fade_time_);
  if (fade_left_ > 0) fade_.keep(ledger);
  ledger(changed_, hosts_);
  ledger.require(hosts_.empty() || hosts_.size() == now_.size());
  ledger.sized(before_, now_);
}

void Animator::sample(double time, std::span<Matrix> out) {
  if (posed_by_host()) {
    std::ranges::copy(hosts_, out.begin());
  } else if (sampler_) {
    sampler_->sample(clip_, time, out);
    // Scales multiply down a chain of joints, and can leave float32's range.
    if (!is_bounded(out)) std::ranges::copy(before_, out.begin());
  }
}

void Animator::bend(std::span<Matrix> pose) {
  if (fade_left_ == 0) return;
  const double left = fade_left_ / fade_time_;
  std::ranges::copy(pose, unbent_.begin());
  fade_.apply(left * left * (3 - 2 * left), pose);
  // A fade divides by each joint's scale, so one that nearly hides a joint flings those below it.
  if (is_bounded(pose) && skeleton_.gap(unbent_, pose) <= widest_fade) return;
  std::ranges::copy(unbent_, pose.begin());
  fade_left_ = 0;
}

// Too far to cover in a fade.
bool Animator::is_far(const Affine& shift) const {
  return prepare::length(shift.origin) > skeleton_.bounds().diagonal() / 2;
}

// Poses that differ by a rigid motion, as the ends of a stride with root motion do, are joined by a
// jump alone, so the clip plays exactly. Others fade, after a jump if place is what most divides
// them.
bool Animator::cut(std::span<Matrix> from, std::span<const Matrix> to) {
  fade_left_ = 0;
  const Affine motion = skeleton_.motion(from, to);
  const bool rigid = skeleton_.gap(from, to, motion) <= unseen_gap;
  const Affine jump = rigid ? motion : skeleton_.shift(from, to);
  const bool jumps =
      rigid || is_far(jump) || skeleton_.gap(from, to, jump) < skeleton_.gap(from, to) / 2;
  if (jumps) {
    move(jump, from);
    move(jump, before_);
  }
  if (!rigid) {
    fade_.measure(from, to);
    fade_left_ = fade_time_ = cross_fade;
  }
  return jumps;
}

}  // namespace billow::world
