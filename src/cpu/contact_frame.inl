// A frame of the cloths that meet cloth, mesh colliders or painted limits.

// The threads that one solver uses. Each costs it memory, so a small one of many has few.
class Crew final : public TaskSystem {
 public:
  Crew(TaskSystem& tasks, const backend::ContactScene& scene)
      : tasks_(tasks),
        scene_(scene),
        size_(
            std::min(static_cast<int>(scene.job.points / 256 + scene.job.mesh_triangles / 4096) + 1,
                     tasks.concurrency())) {}

  [[nodiscard]] int concurrency() const override { return size_; }

  void parallel_for(int count, Task task, void* context) override {
    if (!scene_.side_by_side) {
      tasks_.parallel_for(count, task, context);
      return;
    }
    for (int index = 0; index < count; ++index) task(context, index);
  }

 private:
  TaskSystem& tasks_;
  const backend::ContactScene& scene_;
  int size_;
};

class Contacts final : public backend::ContactSolver {
 public:
  Contacts(TaskSystem& tasks, const backend::ContactScene& scene)
      : tasks_(tasks, scene),
        scene_(scene),
        job_(scene.job),
        frame_(tasks_, tasks_.concurrency()),
        meetings_{.points = Records(job_.points),
                  .travels = Records(job_.points),
                  .pushes = Records(job_.points),
                  .leaders = std::vector<std::uint32_t>(job_.points),
                  .marks = std::vector<BlockMarks>(job_.points / lane_count),
                  .pools = Records(job_.points),
                  .escapes = Records(job_.points),
                  .skinned = {Records(job_.skinned), Records(job_.skinned)}},
        leaves_(scene, 0, job_.cloths, job_.cloth_triangles),
        skins_(scene),
        courses_(scene),
        search_(tasks_, scene, leaves_, courses_),
        meshes_(tasks_, scene),
        pairs_(meetings_.marks.size()),
        list_(tasks_, pairs_, meetings_),
        guard_(pairs_, meetings_),
        bumps_(tasks_.concurrency()) {
    std::iota(meetings_.leaders.begin(), meetings_.leaders.end(), 0);
    meetings_.ranks.resize(meetings_.marks.size());
    if (job_.meshes > 0) {
      meetings_.tangents.resize(meetings_.marks.size());
      // Now, as tasks must not throw. A triangle has at most one for each corner.
      for (auto& bumps : bumps_) bumps.reserve(std::size_t{3} * job_.cloth_triangles);
    }
    workspaces_.reserve(job_.cloths);
    for (const backend::ContactBody& body : std::span(scene.bodies).first(job_.cloths)) {
      auto& group = static_cast<Cloths&>(*body.solver);
      frame_.add(
          {&group.layout(), &group.cloth(body.slot), &workspaces_.emplace_back(group.layout())});
    }
  }

  void step(std::span<const Collider<float>> colliders) override {
    const float still = courses_.still_time(frame_.runners());
    if (job_.drowsy != 0 && still > backend::sleep_time && !list_.empty()) {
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
      if (looks) look(done);
      const bool searched = done % job_.check_every == 0 && search_if_stale(done);
      if (looks || searched) list_.update();
      if (done == 0 && job_.restarted != 0) {
        counts_.start_crossings = counts_.crossings;
        counts_.start_sunken = counts_.sunken;
      }
      frame_.substep(index, colliders, &meetings_);
      if (!list_.empty()) solve(index);
      courses_.pass_time(job_.h);
    }
  }

  backend::ContactCounts count() override { return counts_; }

  // A search for pairs starts from the courses alone.
  void keep(backend::Archive& archive) override {
    archive(untangling_, counts_);
    meetings_.keep(archive);
    courses_.keep(archive);
    meshes_.keep(archive);
    pairs_.keep(archive, job_);
    list_.keep(archive, job_);
  }

 private:
  // When one vertex in this many strays, the courses reach too far, and all are renewed.
  static constexpr std::uint32_t many_strays = 10;

  bool search_if_stale(std::uint32_t done) {
    const bool jumped = done == 0 && job_.depth >= 0;
    const std::size_t strays = jumped ? job_.points : courses_.count_strays(frame_.runners());
    if (strays == 0 && !untangling_) return false;
    const bool all = strays > job_.points / many_strays;
    courses_.renew(frame_, all, meetings_.escapes.data());
    search();
    return true;
  }

  bool look_is_stale() {
    return job_.moved != 0 || std::ranges::any_of(frame_.runners(), [&](const Runner& runner) {
             return meshes_.has_moved(*runner.cloth, first_shared_block(*runner.cloth),
                                      job_.h * static_cast<float>(job_.look_every));
           });
  }

  void search() {
    const std::span<const Findings> findings = search_.run();
    counts_.overflows += std::ranges::any_of(findings, &Findings::overflowed) ? 1 : 0;
    find_escapes(findings);
    pairs_.replace(findings, search_);
    if (counts_.crossings > 0) pairs_.loosen(meetings_.escapes.data());
    if (list_.is_oversized()) {
      search_.give_back_room();
      pairs_.give_back_room();
      list_.give_back_room();
    }
    counts_.pairs = pairs_.count();
  }

  // Tangled vertices get new courses for every search, so it finds all their crossings again.
  void find_escapes(std::span<const Findings> findings) {
    for (std::size_t block = 0; block < meetings_.marks.size(); ++block) {
      if (std::exchange(meetings_.marks[block].tangled, false))
        std::fill_n(meetings_.escapes.data() + block * lane_count, lane_count, Record{});
    }
    counts_.crossings = 0;
    untangling_ = false;
    for (const Findings& found : findings) {
      for (const FoundCrossing& crossing : found.crossings) add_escapes(crossing);
    }
  }

  void add_escapes(const FoundCrossing& found) {
    const float along = found.crossing.along;
    const Vec3<float> face = found.crossing.shares;
    const Vec3<float> escape = found.modelled ? Vec3<float>{} : found.crossing.escape;
    const std::array shares{1 - along, along, -face.x, -face.y, -face.z};
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const std::size_t point = found.places[i] / place_of(1);
      std::array<float, 4>& sum = meetings_.escapes.data()[point].numbers;
      sum = {sum[0] + escape.x * shares[i], sum[1] + escape.y * shares[i],
             sum[2] + escape.z * shares[i], 1};
      meetings_.marks[point / lane_count].tangled = true;
    }
    untangling_ |= !found.modelled;
    counts_.crossings += found.counts ? 1 : 0;
  }

  void look(std::uint32_t done) {
    const auto begin = static_cast<float>(done);
    const auto end = static_cast<float>(std::min(done + job_.look_every, job_.substeps));
    const auto substeps = static_cast<float>(job_.substeps);
    const Look<float> span{begin * job_.h, (end - begin) * job_.h};
    if (job_.moved != 0) meshes_.bound(meetings_.skinned, begin / substeps, end / substeps);
    look_from_vertices(span);
    look_from_faces(span);
  }

  void look_from_vertices(Look<float> span) {
    std::atomic<std::uint32_t> sunken = 0;
    share_out(tasks_, meetings_.marks.size(), 256 / lane_count,
              [&](std::size_t first, std::size_t last, int) {
                for (const Runner& runner : frame_.runners()) {
                  const std::size_t own = first_shared_block(*runner.cloth);
                  for (std::size_t block = std::max(first, own);
                       block < std::min(last, own + runner.cloth->blocks.size()); ++block) {
                    sunken += meshes_.look_from_block(*runner.cloth, block - own, block,
                                                      search_.rest(), span, meetings_);
                  }
                }
              });
    counts_.sunken = sunken;
  }

  void look_from_faces(Look<float> span) {
    for (std::vector<FoundBump>& bumps : bumps_) bumps.clear();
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
      for (std::uint32_t pass = 0; pass < job_.passes; ++pass) {
        list_.solve(pass == 0);
        for_patches(push_patch);
      }
    }
    guard_.run();
    guard_.pool();
    for_patches(end_patch);
    guard_.release();
  }

  Crew tasks_;
  const backend::ContactScene& scene_;
  const backend::ContactJob& job_;
  std::vector<Workspace> workspaces_;  // by cloth
  Frame frame_;
  Meetings meetings_;
  Leaves leaves_;  // of cloth
  Skins skins_;
  Courses courses_;
  PairSearch search_;
  MeshSearch meshes_;
  PairList pairs_;
  ContactList list_;
  Guard guard_;
  std::vector<std::vector<FoundBump>> bumps_;  // by task
  bool untangling_ = false;  // a crossing is being worked apart, so each check searches
  backend::ContactCounts counts_{};
};
