// Cloth on the CPU beside Bullet and jolt-physics, each at the fewest substeps that reach equal
// quality.
#include <format>
#include <list>

#include "peers/protocol.hpp"

namespace billow::bench {
namespace {

// Of stepping, after which an entry is not played again.
constexpr double replay_seconds = 5;
// The target against Bullet is set on the first frames of hang.
constexpr int bullet_early_frames = 60;

// The rows of one motion at one size.
class Heat {
 public:
  Heat(Motion motion, int side, bool with_peers)
      : grid_(motion, Meshing::regular, side),
        irregular_(motion, Meshing::irregular, side),
        colliding_(grid_) {
    const Rows grid = enter_billow(grid_);
    const Rows irregular = enter_billow(irregular_);
    Row* colliding = motion == Motion::drape ? &enter_colliding() : nullptr;
    Row* jolt = with_peers ? &enter_jolt() : nullptr;
    Row* bullet = with_peers ? &enter_bullet() : nullptr;

    std::vector<Entry*> entries;
    for (Row& row : rows_) entries.push_back(&row.entry);
    replay(entries, replay_seconds);

    const bool hangs = motion == Motion::hang;
    for (const Rows& rows : {grid, irregular}) {
      rows.two.comparison =
          "gains " + format_ratio(ratio(rows.one, rows.two), side >= 128 ? 1.7 : 0);
    }
    irregular.one.comparison = format_against_grid(ratio(irregular.one, grid.one));
    if (jolt != nullptr) {
      jolt->comparison = "Billow is " + format_ratio(ratio(*jolt, grid.one), hangs ? 7 : 4.3);
      if (colliding != nullptr)
        colliding->comparison =
            "against jolt-physics, " + format_ratio(ratio(*jolt, *colliding), 1.5);
    }
    if (bullet != nullptr) {
      bullet->comparison = "Billow is " + format_ratio(ratio(*bullet, grid.one), 0);
      if (hangs && side == 64) {
        bullet->comparison +=
            std::format("; over the first {} frames, {}", bullet_early_frames,
                        format_ratio(ratio(*bullet, grid.one, bullet_early_frames), 22));
      }
    }
  }

  void print() const {
    for (const auto& [scene, engine, setting, entry, comparison] : rows_) {
      print_row({scene.name(), engine, setting, format_quality(scene, entry.quality),
                 entry.format_time(), comparison});
    }
  }

 private:
  struct Row {
    const Scene& scene;
    std::string engine;
    std::string setting;
    Entry entry;
    std::string comparison{};
  };
  // Billow's, on one thread and on two.
  struct Rows {
    Row& one;
    Row& two;
  };

  static double ratio(const Row& slow, const Row& fast, std::size_t frames = SIZE_MAX) {
    return slow.entry.timing(frames).ms / fast.entry.timing(frames).ms;
  }

  Row& enter(const Scene& scene, const char* engine, const Entry& entry,
             const std::string& remark = "") {
    return rows_.emplace_back(scene, engine, std::to_string(entry.substeps) + remark, entry);
  }

  Rows enter_billow(const Scene& scene) {
    const auto make_world = [&](int threads) -> World& {
      return worlds_.emplace_back(scene.bodies,
                                  WorldOptions{.backend = Backend::cpu, .threads = threads});
    };
    World& world = make_world(1);
    const int chosen = world.report(world.bodies()[0]).substeps;
    const Player player = billow_player(scene, world);
    const Entry best =
        cheapest_passing(player, billow_guess(scene.motion, scene.meshing, scene.side));
    const Rows rows{
        enter(scene, "Billow", best),
        enter(scene, "Billow, two threads", {billow_player(scene, make_world(2)), best.substeps})};
    enter(scene, "Billow", {player, default_substeps}).setting =
        std::format("{}, the default", chosen);
    return rows;
  }

  Row& enter_colliding() {
    std::get<ClothDef>(colliding_.bodies[0]).self_collision = true;
    World& world = worlds_.emplace_back(colliding_.bodies,
                                        WorldOptions{.backend = Backend::cpu, .threads = 1});
    return enter(colliding_, "Billow",
                 cheapest_passing(billow_player(colliding_, world),
                                  billow_guess(grid_.motion, grid_.meshing, grid_.side) * 5 / 4));
  }

  // From the substeps at a side of 64.
  [[nodiscard]] int peer_guess(double hang, double drape) const {
    return static_cast<int>((grid_.motion == Motion::hang ? hang : drape) * grid_.side / 64);
  }

  Row& enter_jolt() {
    const Player player =
        peer_player(grid_, {"node", BILLOW_PEERS "/main.js", BILLOW_PROGRAMS "/billow-judge"});
    return enter(grid_, "jolt-physics", cheapest_passing(player, peer_guess(14.5, 16.5)));
  }

  Row& enter_bullet() {
    const Player player = peer_player(grid_, {BILLOW_PROGRAMS "/billow-bullet"});
    return enter(grid_, "Bullet", cheapest_passing(player, peer_guess(12, 6)),
                 std::format(" x {} iterations", bullet_iterations));
  }

  Scene grid_;
  Scene irregular_;
  Scene colliding_;  // the grid, with self-collision
  // Lists, because players and rows refer to their elements.
  std::list<World> worlds_;
  std::list<Row> rows_;
};

template <int largest_with_peers>
void cloth() {
  print_heading("Cloth, one thread unless named, " + cpu_info().vector_target,
                {"Scene", "Engine", "Substeps", quality_column, "Time", "Speed"});
  for (const int side : {64, 128, 256}) {
    Heat(Motion::hang, side, side <= largest_with_peers).print();
    if (side <= 128) Heat(Motion::drape, side, side <= largest_with_peers).print();
  }
}

const Suite suite("cloth-cpu", "Cloth at equal quality, beside jolt-physics and Bullet",
                  cloth<128>);
const Suite long_suite("cloth-cpu-long", "The same, with the peers at 256 too, which is slow",
                       cloth<256>, Runs::when_named);
const Suite alone_suite("cloth-cpu-alone", "The same without the peers, for tuning", cloth<0>,
                        Runs::when_named);

}  // namespace
}  // namespace billow::bench
