// One frame of a vector of particles. What a pool does not use is skipped by branches that go the
// same way for every vector, and collisions are resolved out of line.

// Where the tasks record hits.
struct HitLog {
  std::span<backend::HitRecord> records;
  std::atomic<std::uint64_t> count = 0;
};

class PoolStepper {
 public:
  HWY_INLINE PoolStepper(const backend::PoolFrame& frame, HitLog& log)
      : step_(spread(frame.constants)),
        frame_(frame),
        has_(frame.features),
        surfaces_(static_cast<const Surfaces*>(frame.surfaces)),
        log_(log) {}

  HWY_INLINE void advance(Block& block, std::size_t first_row) const {
    PoolRow<Lanes> row = block.load();
    if (none_of(row.age < row.lifetime)) return;
    Flight<Lanes> flight = begin_flight(row, step_);
    flight.pull = pull_on(flight);
    flight = flown(flight);
    if (may_touch_any(flight)) {
      row = collide(row, flight, first_row);
    } else {
      row = end_flight(row, flight, step_);
    }
    block.store(has_.boxed ? keep_in_box(row, step_) : row);
  }

 private:
  // Each lane's first touch.
  struct Found {
    Touch<Lanes> touch;
    Lanes order;
    std::array<std::uint32_t, lane_count> bodies;
  };

  static constexpr float no_touch = 2;  // an order

  [[nodiscard]] HWY_INLINE Vec3<Lanes> pull_on(const Flight<Lanes>& flight) const {
    const Vec3<Lanes> p = halfway(flight);
    Vec3<Lanes> pull = flight.pull;
    if (has_.drag) pull = has_.gusts ? add_gusty_wind(pull, p, step_) : add_wind(pull, step_);
    if (has_.pointer) pull = add_pointer(pull, p, step_);
    for (const backend::PoolForce& each : frame_.forces) {
      if (each.kind == backend::attractor) {
        pull = add_attractor(pull, p, spread(each.force));
      } else if (each.kind == backend::vortex) {
        pull = add_vortex(pull, p, spread(each.force));
      } else if (each.kind == backend::turbulence) {
        pull = add_turbulence<Lanes, false>(pull, p, spread(each.force));
      } else {
        pull = add_turbulence<Lanes, true>(pull, p, spread(each.force));
      }
    }
    return pull;
  }

  [[nodiscard]] HWY_INLINE Flight<Lanes> flown(Flight<Lanes> flight) const {
    const Vec2<Lanes> lags = !has_.drag         ? free_lags(flight)
                             : has_.strong_drag ? strong_lags(flight, step_)
                                                : mild_lags(flight, step_);
    flight = fly(flight, lags, step_);
    return has_.limited ? limit_flight(flight, step_) : flight;
  }

  HWY_INLINE static Chord<Lanes> chord_for(const Flight<Lanes>& flight,
                                           const backend::PoolSolid& solid) {
    if (solid.moves == 0) return {flight.position, flight.travel};
    return chord_seen_by(flight, spread(solid.obstacle));
  }

  [[nodiscard]] HWY_INLINE Approach<Lanes> probe(const Approach<Lanes>& search,
                                                 const Chord<Lanes>& chord,
                                                 const Flight<Lanes>& flight,
                                                 const backend::PoolSolid& solid) const {
    const Vec3<Lanes> p = point_on(chord, search);
    const Collider<float>& shape = solid.obstacle.solid;
    const Tagged<Lanes> nearest =
        shape.shape == physics::plane_shape ? probe_plane(p, spread(shape))
        : shape.shape == physics::box_shape ? probe_box(p, spread(shape))
                                            : probe_capsule(p, spread(shape));
    return approach_solid(search, nearest, chord, flight, step_);
  }

  // The first solid from `index` on that any of the flights may meet, or the end of the solids.
  [[nodiscard]] HWY_INLINE std::size_t near_solid(std::size_t index, const Flight<Lanes>& flight,
                                                  LaneMask flying) const {
    while (index < frame_.solids.size()) {
      const backend::PoolSolid& solid = frame_.solids[index];
      if (solid.followers == 0 ||
          !none_of(flying & may_cross(flight, spread(solid.low), spread(solid.high), step_)))
        break;
      index += 1 + solid.followers;
    }
    return index;
  }

  [[nodiscard]] HWY_INLINE bool may_touch_any(const Flight<Lanes>& flight) const {
    const LaneMask flying = flight.start < flight.end;
    for (std::size_t i = 0; (i = near_solid(i, flight, flying)) < frame_.solids.size(); ++i) {
      const backend::PoolSolid& solid = frame_.solids[i];
      const Approach<Lanes> search =
          probe(spread(Approach<float>{}), chord_for(flight, solid), flight, solid);
      if (!none_of(flying & (search.outcome > Lanes(-0.5F)))) return true;
    }
    return surfaces_ != nullptr && !none_of(flying & surfaces_->may_meet(flight, step_));
  }

  HWY_INLINE void meet_solid(const Flight<Lanes>& flight, LaneMask flying,
                             const backend::PoolSolid& solid, Found& found) const {
    const Chord<Lanes> chord = chord_for(flight, solid);
    Approach<Lanes> search = spread(Approach<float>{});
    search.outcome = select(flying, Lanes(0.0F), Lanes(-1.0F));
    for (int i = 0; i < physics::most_approaches && !none_of(goes_on(search)); ++i)
      search = blend(goes_on(search), probe(search, chord, flight, solid), search);
    const Lanes order = order_of(search);
    const LaneMask first = order < found.order;
    if (none_of(first)) return;
    found.order = select(first, order, found.order);
    found.touch = blend(first,
                        solid.moves == 0
                            ? touch_still(search, flight, Lanes(solid.obstacle.solid.root_friction))
                            : touch_moving(search, flight, spread(solid.obstacle), step_),
                        found.touch);
    hn::BlendedStore(hn::Set(WordTag(), solid.body), hn::RebindMask(WordTag(), first.m), WordTag(),
                     found.bodies.data());
  }

  HWY_NOINLINE void meet_faces(const Flight<Lanes>& flight, std::uint32_t lanes,
                               Found& found) const {
    Stored<Flight> flights;
    flights.store(flight);
    StoredLanes orders;
    orders.store(found.order);
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Flight<Lanes> one = flights.spread_lane(lane);
      FaceTouch best{.order = orders.lane[lane]};
      if (!surfaces_->meet(one, step_, best)) continue;
      orders.lane[lane] = best.order;
      found.touch = blend(mask_of(1U << lane), surfaces_->touch_of(best, one, step_), found.touch);
      found.bodies[lane] = surfaces_->body_of(best);
    }
    found.order = orders.load();
  }

  HWY_NOINLINE void record(const Flight<Lanes>& flight, const Found& found, std::uint32_t lanes,
                           std::size_t first_row) const {
    if (!has_.dies) lanes &= bits_of(is_hit(flight, found.touch, step_));
    if (lanes == 0) return;
    Stored<Touch> touches;
    touches.store(found.touch);
    Stored<Vec2> impacts;
    impacts.store({impact_speed(flight, found.touch), time_at(flight, found.touch.share)});
    for (std::uint64_t place =
             log_.count.fetch_add(std::popcount(lanes), std::memory_order_relaxed);
         lanes != 0 && place < log_.records.size(); lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Touch<float> touch = touches.get(record_in(lane));
      const auto [speed, time] = impacts.get(record_in(lane));
      log_.records[place++] = {touch.position,     speed,
                               touch.normal,       static_cast<std::uint32_t>(first_row + lane),
                               frame_.job.seconds, frame_.job.fraction + time,
                               found.bodies[lane]};
    }
  }

  [[nodiscard]] HWY_NOINLINE PoolRow<Lanes> collide(PoolRow<Lanes> row, Flight<Lanes> flight,
                                                    std::size_t first_row) const {
    LaneMask flying = flight.start < flight.end;
    for (int touches = 1; !none_of(flying); ++touches) {
      Found found{spread(Touch<float>{}), Lanes(no_touch), {}};
      for (std::size_t i = 0; (i = near_solid(i, flight, flying)) < frame_.solids.size(); ++i)
        meet_solid(flight, flying, frame_.solids[i], found);
      if (surfaces_ != nullptr)
        meet_faces(flight, bits_of(flying & surfaces_->may_meet(flight, step_)), found);
      flying = found.order < Lanes(no_touch);
      if (none_of(flying)) break;
      if (!log_.records.empty()) record(flight, found, bits_of(flying), first_row);
      if (has_.dies)
        return blend(flying, perish(row, flight, found.touch), end_flight(row, flight, step_));
      const Flight<Lanes> struck = strike(flight, found.touch, step_);
      const bool last = has_.sticks || touches == physics::most_touches;
      flight = blend(flying, last ? struck : slide(flown(struck), found.touch, step_), flight);
      if (last) break;
      if (frame_.job.still == 1)
        flying = flying & (dot(flight.travel, flight.travel) > Lanes(0.0F));
    }
    return end_flight(row, flight, step_);
  }

  PoolStep<Lanes> step_;
  const backend::PoolFrame& frame_;
  backend::PoolFeatures has_;
  const Surfaces* surfaces_;
  HitLog& log_;
};
