// A frame of one cloth, or of several that take their substeps together. Tasks share out patches.
// The patches are fixed, so the result has the same bits at any thread count.

struct Runner {
  const Layout* layout;
  Instance* cloth;
  Workspace* work;
};

class Frame {
 public:
  Frame(TaskSystem& tasks, int most_tasks) : tasks_(&tasks), scratch_(most_tasks) {}

  // It allocates only for more patches, or larger ones, than it has had.
  void add(const Runner& runner) {
    runners_.push_back(runner);
    for (const PatchLayout& patch : runner.layout->patches) units_.emplace_back(runner, &patch);
    if (runner.layout->largest_patch <= scratch_records_) return;
    scratch_records_ = runner.layout->largest_patch;
    for (Records& records : scratch_) records = Records(scratch_records_);
  }

  void clear() {
    runners_.clear();
    units_.clear();
  }

  [[nodiscard]] std::span<const Runner> runners() const { return runners_; }

  // Calls `pass(runner, patch, scratch)` for each patch of each cloth.
  template <class Pass>
  void for_patches(Pass pass) {
    const auto tasks = static_cast<int>(std::min(units_.size(), most_tasks_));
    run_tasks(*tasks_, tasks, [&](int task) {
      const std::size_t end = units_.size() * (task + 1) / tasks;
      for (std::size_t i = units_.size() * task / tasks; i < end; ++i) {
        pass(units_[i].first, *units_[i].second, scratch_[task].data());
      }
    });
  }

  void begin(int tasks) {
    most_tasks_ = tasks;
    for_patches([](const Runner& r, const PatchLayout& patch, Record*) {
      r.work->sums[&patch - r.layout->patches.data()] =
          sum_moments(*r.cloth, patch, r.layout->woven_vertices);
    });
    for (const Runner& r : runners_) {
      r.cloth->surface.clear();
      r.work->motion = fit_cloth(*r.cloth, r.work->sums);
    }
    for_patches([](const Runner& r, const PatchLayout& patch, Record*) {
      begin_patch(*r.cloth, patch, r.work->motion, r.work->ahead[0].data());
    });
    for (const Runner& r : runners_) r.cloth->last_h = r.cloth->constants.h;
  }

  // Finds the forces, if a round starts after `done` substeps.
  void drive(int done) {
    if (done % static_cast<int>(runners_[0].cloth->constants.round) != 0) return;
    // Each patch takes an even share of its cloth's triangles.
    const auto triangle = [](const Runner& r, const PatchLayout* patch) {
      return r.layout->triangles.size() * (patch - r.layout->patches.data()) /
             r.layout->patches.size();
    };
    for_patches([&](const Runner& r, const PatchLayout& patch, Record*) {
      bend_triangles(*r.layout, *r.cloth, *r.work, r.work->ahead[done % 2].data(),
                     triangle(r, &patch), triangle(r, &patch + 1));
    });
    for_patches([&](const Runner& r, const PatchLayout& patch, Record*) {
      relax_triangles(*r.layout, *r.cloth, *r.work, triangle(r, &patch), triangle(r, &patch + 1));
    });
    for_patches([&](const Runner& r, const PatchLayout& patch, Record*) {
      drive_patch(*r.layout, *r.cloth, patch, r.work->corners.data(),
                  r.work->ahead[done % 2].data());
    });
  }

  void substep(int done, std::span<const Collider<float>> colliders, Meetings* meetings) {
    for (const Runner& r : runners_) place_colliders(colliders, *r.cloth, done, r.work->colliders);
    for_patches([&](const Runner& r, const PatchLayout& patch, Record* scratch) {
      substep_patch(*r.layout, *r.cloth, patch, Substep(*r.cloth, *r.work, done, meetings),
                    scratch);
    });
  }

 private:
  TaskSystem* tasks_;
  std::size_t most_tasks_ = 1;
  std::vector<Runner> runners_;
  std::vector<std::pair<Runner, const PatchLayout*>> units_;
  std::vector<Records> scratch_;  // by task
  std::size_t scratch_records_ = 0;
};
