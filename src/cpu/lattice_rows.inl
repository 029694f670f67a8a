// One row of the lattice in vectors, and a Jacobi sweep over it.
//
// A row is cut into as many runs as there are lanes, and vector j holds node j of every run. A
// node's neighbours are then the same lane of the vectors beside it: the sweep needs no shuffles,
// and computes each spring once by carrying its pull along to the other end.

using Stored3 = Vec3<StoredLanes>;
using Lanes3 = Vec3<Lanes>;

// Vectors before and after a row's positions, which repeat the ends of the neighbouring runs.
constexpr int margin = backend::sweep_reach;

struct Row {
  Stored3* position;  // from -margin to length + margin
  Stored3* carried;   // the velocity between substeps, the previous position inside one
  StoredLanes* lock;  // 1 where the node is locked
};

// What the nodes of a column share.
struct Column {
  StoredLanes to_next;    // weight of the spring to the next column
  StoredLanes to_second;  // and to the one after
  StoredLanes kick;       // this frame's wind
};

// Pulls that rows already swept have left for the next two.
struct Pending {
  Stored3 next;
  Stored3 second;
};

// What a sweep over one row reads, beside the row.
struct Surroundings {
  const Stored3* below;      // positions of the next row
  const Stored3* far_below;  // and of the one after
  float to_below;            // weights of the springs to them
  float to_far_below;
  const StoredLanes* shares;  // inverse_springs of the row's nodes
  const Column* columns;      // from -margin
  Pending* pending;
};

enum class Ending : std::uint8_t { inside_substep, closes_substep, closes_and_opens };

HWY_INLINE LaneMask is_locked(const StoredLanes& lock) {
  return lock.load() > Lanes(0.0F);
}

HWY_INLINE void refresh_margins(Stored3* position, int length) {
  const LaneTag tag;
  for (int i = 0; i < margin; ++i) {
    const Lanes3 end = load(position[length - 1 - i]);
    const Lanes3 start = load(position[i]);
    store(position[-1 - i], {Lanes(hn::Slide1Up(tag, end.x.v)), Lanes(hn::Slide1Up(tag, end.y.v)),
                             Lanes(hn::Slide1Up(tag, end.z.v))});
    store(position[length + i],
          {Lanes(hn::Slide1Down(tag, start.x.v)), Lanes(hn::Slide1Down(tag, start.y.v)),
           Lanes(hn::Slide1Down(tag, start.z.v))});
  }
}

// Readies a row for the first sweep of a pass.
void begin_row(Row row, int length, bool opens, const Column* columns,
               const LatticeStep<Lanes>& step) {
  for (int j = 0; opens && j < length; ++j) {
    const Lanes3 p = load(row.position[j]);
    store(row.position[j], predict_node(p, load(row.carried[j]), columns[j].kick.load(),
                                        is_locked(row.lock[j]), step));
    store(row.carried[j], p);
  }
  refresh_margins(row.position, length);
}

// Sweeps a row in place. Each node computes its springs to the right and downwards, so the rows
// above must have been swept already, and the rows below not yet.
template <Ending ending>
void sweep_row(Row row, int length, Surroundings around, const LatticeStep<Lanes>& step) {
  const Lanes to_below(around.to_below);
  const Lanes to_far_below(around.to_far_below);
  const Column* columns = around.columns;

  // The pulls on the run's first two nodes, and on the node below the first, from the run before.
  const Lanes3 far_left = load(row.position[-2]);
  const Lanes3 left = load(row.position[-1]);
  const Lanes3 start = load(row.position[0]);
  const Lanes from_left = columns[-1].to_next.load();
  Lanes3 for_next =
      spring_pull(start, far_left, step.rest_bend, columns[-2].to_second.load()) +
      spring_pull(start, left, step.rest_structural, from_left) +
      spring_pull(start, load(around.below[-1]), step.rest_shear, from_left * to_below);
  Lanes3 against_second =
      spring_pull(left, load(row.position[1]), step.rest_bend, columns[-1].to_second.load());
  Lanes3 against_below =
      spring_pull(left, load(around.below[0]), step.rest_shear, from_left * to_below);

  for (int j = 0; j < length; ++j) {
    const Lanes3 p = load(row.position[j]);
    const Lanes3 right = load(row.position[j + 1]);
    const Lanes3 below = load(around.below[j]);
    const Lanes to_next = columns[j].to_next.load();
    const Lanes diagonal = to_next * to_below;
    Pending& pending = around.pending[j];

    const Lanes3 down = spring_pull(p, below, step.rest_structural, to_below);
    // Taking this diagonal from the next node keeps both its ends ahead of the sweep.
    const Lanes3 rising = spring_pull(right, below, step.rest_shear, diagonal);
    Lanes3 pull = load(pending.next) + for_next + down;
    store(pending.next, load(pending.second) - against_below - down - rising);

    const Lanes3 across = spring_pull(p, right, step.rest_structural, to_next);
    for_next = rising - against_second - across;
    against_second =
        spring_pull(p, load(row.position[j + 2]), step.rest_bend, columns[j].to_second.load());
    against_below = spring_pull(p, load(around.below[j + 1]), step.rest_shear, diagonal);
    const Lanes3 far_up = spring_pull(load(around.far_below[j]), p, step.rest_bend, to_far_below);
    store(pending.second, far_up);
    pull = (pull + across) + (against_second + against_below) - far_up;

    const LaneMask locked = is_locked(row.lock[j]);
    Lanes3 moved = relax_node(p, pull, around.shares[j].load(), locked, step);
    if constexpr (ending != Ending::inside_substep) {
      const Lanes3 velocity = node_velocity(moved, load(row.carried[j]), step);
      if constexpr (ending == Ending::closes_substep) {
        store(row.carried[j], velocity);
      } else {
        store(row.carried[j], moved);
        moved = predict_node(moved, velocity, columns[j].kick.load(), locked, step);
      }
    }
    store(row.position[j], moved);
  }
  if constexpr (ending != Ending::closes_substep) refresh_margins(row.position, length);
}
