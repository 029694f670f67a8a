// The straight course that each vertex of cloth is expected to keep. Pairs are listed by their
// courses, so a search need only redo the triangles whose corners have been given new ones.

class Courses {
 public:
  explicit Courses(const backend::ContactScene& scene)
      : scene_(scene),
        now_(scene.job.points),
        from_(scene.job.points),
        to_(scene.job.points),
        resting_(scene.job.points) {}

  // Where the vertices were at the last renewal.
  Record* now() { return now_.data(); }
  // Tagged with half the thickness plus the slack.
  Record* from() { return from_.data(); }
  // Tagged with 1 if the last renewal changed the course, else 0.
  Record* to() { return to_.data(); }

  void keep(backend::Archive& archive) {
    from_.keep(archive);
    to_.keep(archive);
    resting_.keep(archive);
    archive(duration_, elapsed_, age_, still_);
  }

  void pass_time(float time) {
    age_ += time;
    elapsed_ += time;
    still_ += time;
  }

  // For how long all vertices have kept near one place, s. It is asked once a frame.
  float still_time(std::span<const Runner> runners) {
    const auto for_blocks = [&](auto visit) HWY_ATTR {
      for (std::size_t i = 0; i < runners.size(); ++i) {
        const Instance& cloth = *runners[i].cloth;
        const Lanes3 offset = contact_offset(spread(cloth.drift), spread(cloth.constants));
        Record* places = resting_.data() + scene_.parts[i].first_point;
        for (const VertexBlock& block : cloth.blocks) {
          const Lanes3 p = block.position.load().vector;
          visit(std::exchange(places, places + lane_count), p + offset, scene_.parts[i].slack);
        }
      }
    };
    bool roamed = false;
    for_blocks([&](const Record* places, Lanes3 p, float slack) HWY_ATTR {
      const Lanes3 place = load_records(places).vector;
      roamed |= !none_of(has_strayed(p, place, place, Lanes(0.0F), Lanes(slack)));
    });
    if (!roamed) return still_;
    for_blocks([](Record* places, Lanes3 p, float)
                   HWY_ATTR { store_records(places, {p, Lanes(0.0F)}); });
    return still_ = 0;
  }

  // How many vertices will be off course when they are next checked.
  std::size_t count_strays(std::span<const Runner> runners) {
    const Lanes wait(between_checks());
    const Lanes progress((elapsed_ + between_checks()) / duration_);
    std::size_t strays = 0;
    for (std::size_t i = 0; i < runners.size(); ++i) {
      const backend::ContactPart& part = scene_.parts[i];
      if (part.half_thickness == 0) continue;
      const Instance& cloth = *runners[i].cloth;
      const Lanes3 offset = contact_offset(spread(cloth.drift), spread(cloth.constants));
      std::size_t first = part.first_point;
      for (const VertexBlock& block : cloth.blocks) {
        const Lanes3 p =
            position_after(block.position.load().vector + offset, block.velocity.load(), wait);
        strays += std::popcount(
            bits_of(has_strayed(p, load_records(from() + first).vector,
                                load_records(to() + first).vector, progress, Lanes(part.slack))));
        first += lane_count;
      }
    }
    return strays;
  }

  // Gives new courses to all vertices, or to those that stray or are tangled. The others keep what
  // is left of theirs or, once those have run out, are expected to stay at their ends.
  void renew(Frame& frame, bool all, const Record* knots) {
    Renewal renewal{all, elapsed_ / duration_, between_checks(), knots};
    duration_ -= std::exchange(elapsed_, 0.0F);
    // The courses must last until the next check.
    if (all || duration_ < between_checks()) {
      const Lanes horizon = next_horizon(Lanes(age_), Lanes(between_checks()));
      duration_ = std::max(std::min(hn::GetLane(horizon.v), longest_course), between_checks());
      age_ = 0;
      renewal.progress = 1;
      renewal.wait = duration_;
    }
    frame.for_patches([&](const Runner& runner, const PatchLayout& patch, Record*) {
      renew_patch(*runner.cloth, patch, renewal);
    });
  }

 private:
  // A vertex that has used this share of its slack would soon ask for another search.
  static constexpr float early_share = 0.7F;
  // Longer ones list more pairs than they save searches.
  static constexpr float longest_course = 0.015F;  // s

  struct Renewal {
    bool all;
    float progress;       // along the old courses
    float wait;           // a course is kept if it will be good after this long, s
    const Record* knots;  // tagged with 1 for tangled vertices
  };

  [[nodiscard]] float between_checks() const {
    return scene_.job.h * static_cast<float>(scene_.job.check_every);
  }

  void renew_patch(const Instance& cloth, const PatchLayout& patch, const Renewal& renewal) {
    const std::size_t first_point = first_shared_block(cloth) * lane_count;
    const backend::ContactPart& part =
        *std::ranges::lower_bound(std::span(scene_.parts).first(scene_.job.cloths), first_point, {},
                                  &backend::ContactPart::first_point);
    const Lanes3 offset = contact_offset(spread(cloth.drift), spread(cloth.constants));
    for (std::size_t b = patch.first_block; b < patch.end_block; ++b) {
      const std::size_t first = first_point + b * lane_count;
      const Lanes3 p = cloth.blocks[b].position.load().vector + offset;
      const Lanes3 v = cloth.blocks[b].velocity.load();
      const Lanes3 end = load_records(to() + first).vector;
      const Lanes3 start =
          mix_points(load_records(from() + first).vector, end, Lanes(renewal.progress));
      const LaneMask strays =
          has_strayed(position_after(p, v, Lanes(renewal.wait)), start, end,
                      Lanes(renewal.wait / duration_), Lanes(part.slack * early_share));
      const Lanes forced = renewal.all ? Lanes(1.0F) : load_records(renewal.knots + first).tag;
      const Lanes changed = select(strays, Lanes(1.0F), forced);
      const LaneMask renewed = changed > Lanes(0.0F);
      store_records(now() + first, {p, Lanes(0.0F)});
      store_records(from() + first,
                    {select(renewed, p, start), Lanes(part.half_thickness + part.slack)});
      store_records(to() + first,
                    {select(renewed, position_after(p, v, Lanes(duration_)), end), changed});
    }
  }

  const backend::ContactScene& scene_;
  Records now_, from_, to_;
  Records resting_;     // where the vertices were still_ ago
  float still_ = 0;     // s
  float duration_ = 1;  // of the courses, s
  float elapsed_ = 0;   // of that, s
  float age_ = 0;       // since the time of their ends was chosen, s
};
