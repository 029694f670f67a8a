// Cloth on the CPU. Tasks share out whole cloths when there are many, and otherwise one cloth's
// patches. The patches are fixed, so the result has the same bits at any thread count.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <map>
#include <numeric>
#include <vector>

#include "billow/devices.hpp"
#include "cpu/engine.hpp"
#include "prepare/hull.hpp"
#include "prepare/patches.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/cloth.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace billow::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/lanes.inl"
#include "cpu/records.inl"

#include "cpu/cloth_layout.inl"
#include "cpu/cloth_passes.inl"
#include "cpu/cloth_substep.inl"

#include "cpu/cloth_frame.inl"

class Cloths final : public backend::ClothSolver {
 public:
  Cloths(TaskSystem& tasks, const prepare::Cloth& prepared, int slots)
      : tasks_(tasks), prepared_(prepared), layout_(prepared) {
    const std::uint64_t each =
        layout_.blocks * sizeof(VertexBlock) + layout_.triangles.size() * sizeof(Stored<Vec3>);
    const int workspaces = std::min(slots, tasks.concurrency());
    // A workspace is about three times the size of a cloth.
    require_host_memory(each * (slots + 3 * workspaces));
    cloths_.resize(slots);
    running_.reserve(slots);
    for (int i = 0; i < workspaces; ++i) {
      workspaces_.emplace_back(layout_);
      // Now, as tasks must not throw.
      frames_.emplace_back(tasks, i == 0 ? patch_tasks() : 1).add({&layout_});
    }
  }

  [[nodiscard]] const Layout& layout() const { return layout_; }
  Instance& cloth(int slot) { return cloths_[slot]; }

  [[nodiscard]] int slots() const override { return static_cast<int>(cloths_.size()); }

  void start(int slot, std::span<const Vector> positions) override {
    Instance& cloth = cloths_[slot];
    cloth.drift = {};
    cloth.heaped = 0;
    cloth.offsets = layout_.rest_offsets;
    cloth.blocks.assign(layout_.blocks, {});
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
      place(slot, vertex, positions[vertex], {});
      hold(slot, vertex, prepared_.start_weight(vertex), positions[vertex]);
    }
  }

  void configure(int slot, const ClothStep<float>& constants) override {
    cloths_[slot].constants = constants;
  }

  void place(int slot, std::uint32_t vertex, Vector position, Vector velocity) override {
    Instance& cloth = cloths_[slot];
    VertexBlock& block = cloth.blocks[vertex / lane_count];
    const std::size_t record = vertex % lane_count;
    const Vector local{position.x - cloth.drift.x, position.y - cloth.drift.y,
                       position.z - cloth.drift.z};
    block.position.set(record, {local, block.position.get(record).tag});
    block.velocity.set(record, velocity);
    block.tug.set(record, {});
    cloth.surface.clear();
  }

  void hold(int slot, std::uint32_t vertex, float weight, Vector target) override {
    VertexBlock& block = cloths_[slot].blocks[vertex / lane_count];
    const std::size_t record = vertex % lane_count;
    block.position.set(record, {block.position.get(record).vector, weight});
    block.drive.set(record, target);
  }

  void turn(int slot, const Corners<float>& axes) override {
    Instance& cloth = cloths_[slot];
    const Corners<Lanes> to = spread(axes);
    cloth.drift = first_lane(turned(spread(cloth.drift), to));
    for (VertexBlock& block : cloth.blocks) {
      const auto [p, weight] = block.position.load();
      block.position.store({turned(p, to), weight});
      block.velocity.store(turned(block.velocity.load(), to));
      block.tug.store(turned(block.tug.load(), to));
    }
    cloth.surface.clear();
  }

  void step(std::span<const Collider<float>> colliders) override {
    running_.clear();
    for (Instance& cloth : cloths_) {
      if (cloth.constants.substeps > 0 && cloth.constants.stage == 0) running_.push_back(&cloth);
    }
    // Before the tasks start, as they must not throw.
    for (Workspace& work : workspaces_) work.colliders.reserve(colliders.size());
    const auto cloth_tasks = static_cast<int>(std::min(running_.size(), workspaces_.size()));
    if (cloth_tasks < patch_tasks()) {
      for (Instance* cloth : running_) run_frame(*cloth, colliders, 0, patch_tasks());
      return;
    }
    run_tasks(tasks_, cloth_tasks, [&](int task) {
      for (std::size_t i = task; i < running_.size(); i += cloth_tasks) {
        run_frame(*running_[i], colliders, task, 1);
      }
    });
  }

  void publish() override {}

  void keep(backend::Archive& archive) override {
    for (Instance& cloth : cloths_) {
      if (cloth.constants.substeps > 0) cloth.keep(archive);
    }
  }

  void read(int slot, const Slice& slice, float* out) override {
    Instance& cloth = cloths_[slot];
    const bool wants_surface = slice.first_column + slice.columns > 6;
    if (wants_surface && cloth.surface.empty()) describe_surface(layout_, cloth, workspaces_[0]);
    const Vector base = cloth.constants.base;
    for (std::size_t output = slice.first; output < slice.first + slice.count; ++output) {
      const std::uint32_t vertex = prepared_.surface.vertex_in(output);
      const std::size_t record = vertex % lane_count;
      const Vector p = cloth.blocks[vertex / lane_count].position.get(record).vector;
      const Vector v = cloth.blocks[vertex / lane_count].velocity.get(record);
      const auto [n, strain] =
          wants_surface ? cloth.surface[vertex / lane_count].get(record) : Tagged<float>{};
      const float side = prepared_.surface.is_reversed(output) ? -1 : 1;
      const std::array<float, backend::cloth_columns> row{(base.x + cloth.drift.x) + p.x,
                                                          (base.y + cloth.drift.y) + p.y,
                                                          (base.z + cloth.drift.z) + p.z,
                                                          v.x,
                                                          v.y,
                                                          v.z,
                                                          side * n.x,
                                                          side * n.y,
                                                          side * n.z,
                                                          strain};
      for (int i = 0; i < slice.columns; ++i) *out++ = row[slice.first_column + i];
    }
  }

 private:
  [[nodiscard]] int patch_tasks() const {
    return std::min(static_cast<int>(layout_.patches.size()), tasks_.concurrency());
  }

  void run_frame(Instance& cloth, std::span<const Collider<float>> colliders, int task, int tasks) {
    Frame& frame = frames_[task];
    frame.clear();
    frame.add({&layout_, &cloth, &workspaces_[task]});
    frame.begin(tasks);
    for (int done = 0; done < static_cast<int>(cloth.constants.substeps); ++done) {
      frame.drive(done);
      frame.substep(done, colliders, nullptr);
    }
  }

  TaskSystem& tasks_;
  const prepare::Cloth& prepared_;
  Layout layout_;
  std::vector<Instance> cloths_;
  std::vector<Instance*> running_;
  std::vector<Workspace> workspaces_;  // by task, as are the frames
  std::vector<Frame> frames_;
};

#include "cpu/contact_tree.inl"
#include "cpu/skins.inl"

#include "cpu/batches.inl"
#include "cpu/contact_courses.inl"
#include "cpu/contact_examine.inl"
#include "cpu/contact_search.inl"

#include "cpu/contact_meshes.inl"

#include "cpu/contact_pairs.inl"
#include "cpu/contact_solve.inl"

#include "cpu/contact_guard.inl"

#include "cpu/contact_frame.inl"

}  // namespace

std::unique_ptr<backend::ClothSolver> cloths_for_target(TaskSystem& tasks,
                                                        const prepare::Cloth& cloth, int slots) {
  return std::make_unique<Cloths>(tasks, cloth, slots);
}

std::unique_ptr<backend::ContactSolver> contacts_for_target(TaskSystem& tasks,
                                                            const backend::ContactScene& scene) {
  return std::make_unique<Contacts>(tasks, scene);
}

}  // namespace billow::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace billow::cpu {

HWY_EXPORT(cloths_for_target);
HWY_EXPORT(contacts_for_target);

std::unique_ptr<backend::ContactSolver> make_contacts(TaskSystem& tasks,
                                                      const backend::ContactScene& scene) {
  return HWY_DYNAMIC_DISPATCH(contacts_for_target)(tasks, scene);
}

std::unique_ptr<backend::ClothSolver> make_cloths(TaskSystem& tasks, const prepare::Cloth& cloth,
                                                  int slots) {
  return HWY_DYNAMIC_DISPATCH(cloths_for_target)(tasks, cloth, slots);
}

}  // namespace billow::cpu
#endif
