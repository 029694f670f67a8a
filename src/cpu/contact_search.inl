// Finds the triangles of cloth whose bounds meet, where either has a vertex on a new course.

class PairSearch {
 public:
  PairSearch(TaskSystem& tasks, const backend::ContactScene& scene, const Leaves& leaves,
             Courses& courses)
      : tasks_(tasks),
        leaves_(leaves),
        courses_(courses),
        rest_(scene),
        bounds_(leaves.list.size()),
        lies_(leaves.list.size()),
        renewed_(leaves.list.size()),
        cones_(scene.job.cloth_triangles / 16),
        sheets_(cones_.size()),
        tree_(leaves),
        findings_(tasks.concurrency()) {
    for (std::size_t i = 0; i < scene.job.cloths; ++i) {
      const std::uint32_t first = scene.parts[i].first_triangle / 16;
      std::uint32_t run = first;
      for (const prepare::Sheet& sheet : scene.bodies[i].hull->sheets) {
        std::ranges::transform(sheet, sheets_[run++].begin(), [&](std::uint32_t own) {
          return own == prepare::none ? own : first + own;
        });
      }
    }
    for (std::size_t leaf = 0; leaf < lies_.size(); ++leaf) {
      const auto [part, faces] = leaves.list[leaf];
      if (faces == nullptr) continue;
      Lie<Lanes> lie = spread(Lie<float>{});
      lie.rest = middle_of(gather_corners(rest() + part->first_point, faces->corners));
      lies_[leaf].store(lie);
    }
  }

  const Record* rest() { return rest_.points.data(); }

  // The lanes that the last run looked at again. Whether neighbours are folded depends on all their
  // corners, so it goes by the pairs' owners and not by their four vertices.
  [[nodiscard]] std::uint32_t redone(const Stored<Pair>& pairs) const {
    Stored<Candidate> owners;
    owners.store(pairs.load().owners);
    std::uint32_t lanes = 0;
    for (const StoredLanes& places : owners.numbers) {
      for (int lane = 0; lane < lane_count; ++lane) {
        const std::uint32_t triangle = place_in(places, lane) / place_of(1);
        lanes |= (renewed_[triangle / lane_count] >> triangle % lane_count & 1) << lane;
      }
    }
    return lanes;
  }

  // The findings, one after another, do not depend on how the tasks divide the work.
  std::span<const Findings> run() {
    share_out(tasks_, cones_.size(), 128, [&](std::size_t begin, std::size_t end, int) {
      for (std::size_t leaf = begin * leaves_in_cone; leaf < end * leaves_in_cone; ++leaf)
        bound(leaf);
      for (std::size_t cone = begin; cone < end; ++cone) fit_cone(cone);
    });
    tree_.refit();
    for (Findings& found : findings_) {
      for (auto& pairs : found.pairs) pairs.clear();
      found.crossings.clear();
      found.overflowed = false;
    }
    const std::size_t runs = (bounds_.size() + leaves_in_run - 1) / leaves_in_run;
    share_out(tasks_, runs, 1, [&](std::size_t begin, std::size_t end, int task) {
      try {
        for (std::size_t run = begin; run < end; ++run) search_run(run, findings_[task]);
      } catch (const std::bad_alloc&) {
        findings_[task].overflowed = true;
      }
    });
    return findings_;
  }

  void give_back_room() {
    for (Findings& found : findings_) found = Findings();
  }

 private:
  // No batch spans two runs, and no run two tasks.
  static constexpr std::size_t leaves_in_run = 1024 / lane_count;
  static constexpr std::size_t leaves_in_cone = 16 / lane_count;

  void fit_cone(std::size_t cone) {
    const std::size_t first = cone * leaves_in_cone;
    std::size_t end = first;
    Lanes3 sum = spread(Vec3<float>{});
    for (; end < first + leaves_in_cone && leaves_.list[end].faces != nullptr; ++end)
      sum = sum + lies_[end].load().normal_from + lies_[end].load().normal_to;
    const auto total = [](Lanes x) HWY_ATTR { return Lanes(hn::SumOfLanes(LaneTag(), x.v)); };
    const Lanes3 axis = normalize(Lanes3{total(sum.x), total(sum.y), total(sum.z)});
    Lanes squared(0.0F);
    for (std::size_t leaf = first; leaf < end; ++leaf) {
      const Lie<Lanes> lie = lies_[leaf].load();
      squared = max(squared, squared_lean(lie.normal_from, lie.normal_to, axis));
    }
    cones_[cone] = {{hn::GetLane(axis.x.v), hn::GetLane(axis.y.v), hn::GetLane(axis.z.v)},
                    std::sqrt(hn::ReduceMax(LaneTag(), squared.v))};
  }

  void bound(std::size_t leaf) {
    const auto [part, faces] = leaves_.list[leaf];
    if (faces == nullptr) return;
    const Record* to = courses_.to() + part->first_point;
    const Tagged<Lanes> a = gather(to, faces->corners[0]);
    const Tagged<Lanes> b = gather(to, faces->corners[1]);
    const Tagged<Lanes> c = gather(to, faces->corners[2]);
    const SweptFace<Lanes> face{gather_corners(courses_.from() + part->first_point, faces->corners),
                                {a.vector, b.vector, c.vector}};
    const Sweep<Lanes> sweep = sweep_of(
        face, padding_of(*faces, part->half_thickness > 0 ? part->half_thickness + part->slack
                                                          : -physics::out_of_reach));
    renewed_[leaf] = bits_of(a.tag + b.tag + c.tag > Lanes(0.0F));
    bounds_[leaf].store(sweep);
    lies_[leaf].store(lie_of(face, lies_[leaf].load().rest));
    tree_.set_leaf(leaf, sweep);
  }

  void search_run(std::size_t run, Findings& found) {
    Examiner examiner(rest_, courses_, found);
    const std::size_t end = std::min((run + 1) * leaves_in_run, bounds_.size());
    for (std::size_t leaf = run * leaves_in_run; leaf < end; ++leaf) {
      if (leaves_.list[leaf].faces != nullptr && !search_from(leaf, examiner))
        found.overflowed = true;
    }
    examiner.finish();
  }

  // Pairs a leaf with itself and the later ones. False if there were too many candidates.
  bool search_from(std::size_t leaf, Examiner& examiner) const {
    const Sweep<Lanes> whole = tree_.spread_leaf(leaf);
    int room = backend::most_candidates * lane_count;
    // Most of a cloth lies flat beside its neighbours, which need not even be looked at.
    std::array<std::uint32_t, 8> flat{};
    std::size_t flats = 0;
    for (const std::uint32_t other : sheets_[leaf / leaves_in_cone]) {
      if (other == prepare::none) break;
      flat[flats] = other;
      flats += none_of(face_one_way(spread(cones_[leaf / leaves_in_cone]), spread(cones_[other])))
                   ? 0
                   : 1;
    }
    tree_.walk(
        leaf,
        [&](const Sweep<Lanes>& bounds) HWY_ATTR {
          return sweeps_overlap(whole, bounds) & LaneMask{hn::SetMask(LaneTag(), room >= 0)};
        },
        [&](std::size_t other) HWY_ATTR {
          bool skip = (renewed_[leaf] | renewed_[other]) == 0;
          for (std::size_t i = 0; i < flats; ++i) skip |= flat[i] == other / leaves_in_cone;
          if (!skip) room -= pair_leaves(leaf, other, examiner);
        });
    return room >= 0;
  }

  // For each triangle of a leaf, its word of prepare::Neighbours for the run of a later leaf.
  [[nodiscard]] HWY_INLINE hn::Vec<WordTag> neighbours_in(std::size_t leaf,
                                                          std::size_t other) const {
    const WordTag words;
    const auto [part, faces] = leaves_.list[leaf];
    auto neighbours = hn::Zero(words);
    if (part != leaves_.list[other].part) return neighbours;
    const auto run = static_cast<std::uint32_t>((other * lane_count - part->first_triangle) / 16);
    for (const auto& lanes : faces->neighbours) {
      const auto word = hn::LoadU(words, lanes.data());
      const auto same_run =
          hn::Eq(hn::And(word, hn::Set(words, 0xffff)), hn::Set(words, run & 0xffff));
      neighbours = hn::Or(neighbours, hn::IfThenElseZero(same_run, word));
    }
    return neighbours;
  }

  // Gives the number of candidates.
  int pair_leaves(std::size_t leaf, std::size_t other, Examiner& examiner) const {
    const WordTag words;
    std::uint32_t near = bits_of(sweeps_overlap(tree_.spread_leaf(leaf), bounds_[other].load()));
    if ((renewed_[leaf] &
         bits_of(sweeps_overlap(tree_.spread_leaf(other), bounds_[leaf].load()))) == 0) {
      near &= renewed_[other];
    }
    const auto neighbours = neighbours_in(leaf, other);
    const auto own = hn::Mul(hn::Iota(words, leaf * lane_count), hn::Set(words, place_of(1)));
    int count = 0;
    for (; near != 0; near &= near - 1) {
      const int lane = std::countr_zero(near);
      const auto triangle = static_cast<std::uint32_t>(other * lane_count + lane);
      const std::uint32_t chosen =
          bits_of(sweeps_overlap(bounds_[leaf].load(), bounds_[other].spread_lane(lane))) &
          ((renewed_[other] >> lane & 1) != 0 ? ~0U : renewed_[leaf]) &
          (other == leaf ? (1U << lane) - 1 : ~0U) &
          (~lanes_with(neighbours, 0x10000U << triangle % 16) |
           bits_of(is_folded(lies_[leaf].load(), lies_[other].spread_lane(lane))));
      count += std::popcount(chosen);
      examiner.add(chosen, {Lanes(hn::BitCast(LaneTag(), own)),
                            Lanes(hn::BitCast(LaneTag(), hn::Set(words, place_of(triangle))))});
    }
    return count;
  }

  TaskSystem& tasks_;
  const Leaves& leaves_;
  Courses& courses_;
  RestShapes rest_;
  std::vector<Stored<Sweep>> bounds_;  // by leaf, as are the next two
  std::vector<Stored<Lie>> lies_;
  std::vector<std::uint32_t> renewed_;  // a bit for each triangle with a vertex on a new course
  std::vector<Tagged<float>> cones_;    // by 16 triangles, as are the sheets
  std::vector<prepare::Sheet> sheets_;
  Tree tree_;
  std::vector<Findings> findings_;  // by task
};
