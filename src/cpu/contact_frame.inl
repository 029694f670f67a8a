// A frame of the cloths that meet cloth, mesh colliders or painted limits.

class Contacts final : public backend::ContactSolver {
 public:
  Contacts(TaskSystem& tasks, const backend::ContactScene& scene)
      : tasks_(tasks),
        scene_(scene),
        job_(scene.job),
        frame_(tasks, tasks.concurrency()),
        meetings_{.points = Records(job_.points),
                  .travels = Records(job_.points),
                  .pushes = Records(job_.points),
                  .leaders = std::vector<std::uint32_t>(job_.points),
                  .marks = std::vector<BlockMarks>(job_.points / lane_count),
                  .escapes = Records(job_.points),
                  .skinned = {Records(job_.skinned), Records(job_.skinned)}},
        leaves_(scene, 0, job_.cloths, job_.cloth_triangles),
        skins_(scene),
        pairs_(tasks, scene, leaves_),
        meshes_(tasks, scene),
        list_(tasks, meetings_),
        bumps_(tasks.concurrency()) {
    std::iota(meetings_.leaders.begin(), meetings_.leaders.end(), 0);
    meetings_.ranks.resize(meetings_.marks.size());
    if (job_.meshes > 0) meetings_.tangents.resize(meetings_.marks.size());
    workspaces_.reserve(job_.cloths);
    for (const backend::ContactBody& body : std::span(scene.bodies).first(job_.cloths)) {
      auto& group = static_cast<Cloths&>(*body.solver);
      frame_.add(
          {&group.layout(), &group.cloth(body.slot), &workspaces_.emplace_back(group.layout())});
    }
  }

  void step(std::span<const Collider<float>> colliders) override {
    if (job_.drowsy != 0 && age_ > backend::sleep_time && !list_.empty()) {
      for (const Runner& runner : frame_.runners()) {
        for (VertexBlock& block : runner.cloth->blocks) block.velocity = {};
      }
      return;
    }
    share_out(tasks_, scene_.parts.size(), 4, [&](std::size_t begin, std::size_t end, int) {
      for (std::size_t body = begin; body < end; ++body) skins_.pose(body, meetings_.skinned);
    });
    frame_.begin(std::clamp(static_cast<int>(job_.points / 1024), 1, tasks_.concurrency()));
    for (std::uint32_t done = 0; done < job_.substeps; ++done) {
      const auto index = static_cast<int>(done);
      frame_.drive(index);
      const bool looks = job_.meshes > 0 && done % job_.look_every == 0 && look_is_stale();
      const bool searches = done % job_.check_every == 0 && search_is_stale(done);
      if (looks) look(done);
      if (searches) search();
      if (looks || searches) list_.mark_paired_blocks();
      if (done == 0 && job_.restarted != 0) {
        counts_.start_crossings = counts_.crossings;
        counts_.start_sunken = counts_.sunken;
      }
      frame_.substep(index, colliders, &meetings_);
      if (!list_.empty()) solve(index);
      age_ += job_.h;
    }
  }

  void count(backend::ContactCounts& out) override { out = counts_; }

 private:
  [[nodiscard]] static std::size_t first_block(const Instance& cloth) {
    return static_cast<std::size_t>(cloth.constants.member.first_block) *
           (prepare::vertex_block / lane_count);
  }

  bool search_is_stale(std::uint32_t done) {
    if (done == 0 && job_.depth >= 0) return true;
    if (job_.meeting == 0) return false;
    return counts_.crossings > 0 ||
           std::ranges::any_of(frame_.runners(),
                               [&](const Runner& runner) { return strays(*runner.cloth); });
  }

  bool look_is_stale() {
    return job_.moved != 0 || std::ranges::any_of(frame_.runners(), [&](const Runner& runner) {
             return meshes_.has_moved(*runner.cloth, first_block(*runner.cloth),
                                      job_.h * static_cast<float>(job_.look_every));
           });
  }

  bool strays(const Instance& cloth) {
    const ClothStep<Lanes> step = spread(cloth.constants);
    const Lanes3 offset = contact_offset(spread(cloth.drift), step);
    // Where it will be when it is next checked.
    const float wait = job_.h * static_cast<float>(job_.check_every);
    std::size_t first = first_block(cloth) * lane_count;
    for (const VertexBlock& block : cloth.blocks) {
      const auto [from, counted] = load_records(pairs_.from() + first);
      const Lanes3 p =
          position_after(block.position.load().vector + offset, block.velocity.load(), Lanes(wait));
      if (!none_of(has_strayed(p, from, load_records(pairs_.to() + first).vector,
                               Lanes((age_ + wait) / horizon_), step.member.slack))) {
        return true;
      }
      first += lane_count;
    }
    return false;
  }

  void set_course(const Instance& cloth, const PatchLayout& patch) {
    const Lanes3 offset = contact_offset(spread(cloth.drift), spread(cloth.constants));
    for (std::size_t b = patch.first_block; b < patch.end_block; ++b) {
      const std::size_t first = (first_block(cloth) + b) * lane_count;
      const Lanes3 p = cloth.blocks[b].position.load().vector + offset;
      store_records(pairs_.from() + first, {p, Lanes(0.0F)});
      store_records(
          pairs_.to() + first,
          {position_after(p, cloth.blocks[b].velocity.load(), Lanes(horizon_)), Lanes(0.0F)});
    }
  }

  void search() {
    horizon_ =
        first_lane(Vec2<Lanes>{next_horizon(Lanes(std::exchange(age_, 0.0F)),
                                            Lanes(job_.h * static_cast<float>(job_.check_every))),
                               Lanes(0.0F)})
            .x;
    frame_.for_patches([&](const Runner& runner, const PatchLayout& patch, Record*) {
      set_course(*runner.cloth, patch);
    });
    const std::span<const Findings> findings = pairs_.run();
    for (std::size_t block = 0; block < meetings_.marks.size(); ++block) {
      if (std::exchange(meetings_.marks[block].tangled, false))
        std::fill_n(meetings_.escapes.data() + block * lane_count, lane_count, Record{});
    }
    counts_.crossings = 0;
    for (const Findings& found : findings) {
      for (const FoundCrossing& crossing : found.crossings) add_escapes(crossing);
    }
    list_.set_pairs(findings);
    if (counts_.crossings > 0) list_.loosen(meetings_.escapes.data());
    counts_.pairs = list_.pair_count();
    counts_.overflows += std::ranges::any_of(findings, &Findings::overflowed) ? 1 : 0;
  }

  void add_escapes(const FoundCrossing& found) {
    const auto& [is_found, along, face, escape] = found.crossing;
    const std::array shares{1 - along, along, -face.x, -face.y, -face.z};
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const std::size_t point = found.places[i] / place_of(1);
      std::array<float, 4>& sum = meetings_.escapes.data()[point].numbers;
      sum = {sum[0] + escape.x * shares[i], sum[1] + escape.y * shares[i],
             sum[2] + escape.z * shares[i], 1};
      meetings_.marks[point / lane_count].tangled = true;
    }
    counts_.crossings += found.counts ? 1 : 0;
  }

  void look(std::uint32_t done) {
    const auto begin = static_cast<float>(done);
    const auto end = static_cast<float>(std::min(done + job_.look_every, job_.substeps));
    const auto substeps = static_cast<float>(job_.substeps);
    const Look<float> span{begin * job_.h, (end - begin) * job_.h};
    if (job_.moved != 0) meshes_.bound(meetings_.skinned, begin / substeps, end / substeps);
    std::atomic<std::uint32_t> sunken = 0;
    share_out(tasks_, meetings_.marks.size(), 256 / lane_count,
              [&](std::size_t first, std::size_t last, int) {
                for (const Runner& runner : frame_.runners()) {
                  const std::size_t own = first_block(*runner.cloth);
                  for (std::size_t block = std::max(first, own);
                       block < std::min(last, own + runner.cloth->blocks.size()); ++block) {
                    sunken += meshes_.look_from_block(*runner.cloth, block - own, block,
                                                      pairs_.rest(), span, meetings_);
                  }
                }
              });
    counts_.sunken = sunken;
    for (std::vector<FoundBump>& bumps : bumps_) {
      bumps.clear();
      // Now, as tasks must not throw.
      bumps.reserve(std::size_t{3} * job_.cloth_triangles);
    }
    share_out(
        tasks_, leaves_.list.size(), 512 / lane_count,
        [&](std::size_t first, std::size_t last, int task) {
          for (const Leaves::Leaf leaf : std::span(leaves_.list).subspan(first, last - first)) {
            if (leaf.faces != nullptr) meshes_.look_from_faces(leaf, span, meetings_, bumps_[task]);
          }
        });
    list_.set_bumps(bumps_);
  }

  void solve(int done) {
    const auto for_patches = [&](auto pass) {
      frame_.for_patches([&](const Runner& runner, const PatchLayout& patch, Record*) {
        pass(*runner.cloth, patch, Substep(*runner.cloth, *runner.work, done, &meetings_));
      });
    };
    if (list_.aim(static_cast<float>(done) * job_.h, job_.h)) {
      for (int pass = 0; pass < backend::contact_iterations; ++pass) {
        list_.solve(pass == 0);
        for_patches(push_patch);
      }
      int pass = 0;
      while (pass < 32 && list_.guard(pass == 0)) ++pass;
    }
    for_patches(end_patch);
  }

  TaskSystem& tasks_;
  const backend::ContactScene& scene_;
  const backend::ContactJob& job_;
  std::vector<Workspace> workspaces_;  // by cloth
  Frame frame_;
  Meetings meetings_;
  Leaves leaves_;  // of cloth
  Skins skins_;
  PairSearch pairs_;
  MeshSearch meshes_;
  ContactList list_;
  std::vector<std::vector<FoundBump>> bumps_;  // by task
  float age_ = 0;                              // of the search, s
  float horizon_ = 1;                          // how far it looked ahead, s
  backend::ContactCounts counts_{};
};
