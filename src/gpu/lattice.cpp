// The lattice on the GPU. Each dispatch carries the nodes through one pass of sweeps, from one copy
// of the state to the other. A lattice too large for one binding is cut into bands of rows, which
// exchange their edge rows after every pass.
#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "backend/jobs.hpp"
#include "backend/sweep_plan.hpp"
#include "gpu/engine.hpp"
#include "gpu/shaders.hpp"
#include "gpu/transfer.hpp"

namespace billow::gpu {
namespace {

using backend::Pass;
using backend::sweep_reach;

class Lattice final : public backend::LatticeSolver {
 public:
  Lattice(Queue& queue, int cols, int rows, const LatticeSchedule& schedule)
      : queue_(queue),
        cols_(cols),
        schedule_(schedule),
        constants_(queue.device()),
        locks_(queue.device(), nodes_in(divide_up(rows, 32))) {
    const std::uint64_t nodes = std::uint64_t{1} * cols * rows;
    require_device_memory(queue.device(), nodes * 2 * (head_bytes + tail_bytes));
    const int halo = sweep_reach * schedule.depth;
    const std::uint64_t fitting = queue.limits().binding_bytes / (head_bytes * cols);
    const int bands = fitting >= static_cast<std::uint64_t>(rows)
                          ? 1
                          : divide_up(rows, static_cast<int>(fitting) - 2 * halo - 1);
    for (std::int64_t i = 0; i < bands; ++i) {
      // Strips must start on even rows.
      const int begin = static_cast<int>(i * rows / bands) & ~1;
      const int end = i + 1 == bands ? rows : static_cast<int>((i + 1) * rows / bands) & ~1;
      add_band({cols, rows, std::max(begin - halo, 0), std::min(end + halo, rows), begin, end,
                schedule.strip_rows});
    }
  }

  void write(std::size_t first, std::span<const float> rows) override {
    for (const Band& band : bands_) write_part(queue_, stored_part(band), first, rows);
  }

  void read(const Slice& slice, float* out) override {
    for (const DevicePart& part : parts_) read_part(queue_, part, slice, out);
  }

  [[nodiscard]] std::span<const DevicePart> parts() const override { return parts_; }

  void lock(std::size_t node, bool locked) override {
    const std::size_t y = node / cols_;
    const std::size_t word = y / 32 * cols_ + node % cols_;
    const std::uint32_t bit = 1U << (y % 32);
    locks_.set(word, locked ? locks_[word] | bit : locks_[word] & ~bit);
  }

  void prepare(int substeps, int sweeps) override {
    const backend::SweepPlan plan = plan_for(substeps, sweeps);
    for (std::int64_t i = 0; i < std::min<std::int64_t>(plan.passes(), 64); ++i) {
      kernel_for(plan.pass(i));
    }
  }

  void step(const physics::LatticeStep<float>& constants, int substeps, int sweeps) override {
    locks_.upload(queue_);
    constants_.set(queue_, constants);
    const backend::SweepPlan plan = plan_for(substeps, sweeps);
    for (std::int64_t i = 0; i < plan.passes(); ++i) {
      const auto from = static_cast<int>(i % 2);
      dispatch(plan.pass(i), from);
      exchange_edges(1 - from);
    }
    constants_.used(queue_);
    locks_.used(queue_);
  }

 private:
  struct Copy {
    Buffer head;
    Buffer tail;
  };

  struct Band {
    backend::LatticeBand rows;
    Uniform<backend::LatticeBand> uniform;
    std::array<Copy, 2> copies;
  };

  // The shader for one kind of pass, and its bindings by band and source copy.
  struct Kernel {
    PipelineId pipeline = 0;
    std::vector<std::array<Bindings, 2>> bindings;
  };

  // With an even number of passes, every frame ends in the copy that renderers draw.
  [[nodiscard]] backend::SweepPlan plan_for(int substeps, int sweeps) const {
    return {substeps, sweeps, schedule_.depth, 2};
  }

  [[nodiscard]] std::size_t nodes_in(int rows) const {
    return static_cast<std::size_t>(rows) * cols_;
  }

  // The band with its neighbours' rows.
  [[nodiscard]] DevicePart stored_part(const Band& band) const {
    return {.first = nodes_in(band.rows.stored_begin),
            .count = nodes_in(band.rows.stored_end - band.rows.stored_begin),
            .head = band.copies[0].head.id(),
            .tail = band.copies[0].tail.id()};
  }

  void add_band(const backend::LatticeBand& rows) {
    Device& device = queue_.device();
    Band& band = bands_.emplace_back(Band{rows, Uniform<backend::LatticeBand>(device), {}});
    band.uniform.set(queue_, rows);
    const std::size_t nodes = nodes_in(rows.stored_end - rows.stored_begin);
    for (Copy& copy : band.copies) {
      copy = {make_buffer(device, nodes * head_bytes), make_buffer(device, nodes * tail_bytes)};
    }
    DevicePart& part = parts_.emplace_back(stored_part(band));
    part.first = nodes_in(rows.begin);
    part.count = nodes_in(rows.end - rows.begin);
    part.offset = nodes_in(rows.begin - rows.stored_begin);
  }

  [[nodiscard]] std::string source_for(const Pass& pass) const {
    std::string source =
        wgsl_constant("SWEEPS", pass.sweeps) + wgsl_constant("OPENS", pass.opens ? 1 : 0) +
        wgsl_constant("CLOSES", static_cast<int>(pass.closes)) +
        wgsl_constant("WIDTH", schedule_.width) + wgsl_constant("HEIGHT", schedule_.tile_rows) +
        wgsl_constant("STACK", schedule_.stack);
    return source.append(shaders::lattice_formulas)
        .append(shaders::lattice_state)
        .append(schedule_.tile_rows > 0 ? unrolled(shaders::lattice_tiles, schedule_.stack)
                                        : unrolled(shaders::lattice_strips, pass.sweeps));
  }

  const Kernel& kernel_for(const Pass& pass) {
    if (const auto known = kernels_.find(pass); known != kernels_.end()) return known->second;
    Kernel kernel{queue_.device().pipeline(source_for(pass)), {}};
    for (const Band& band : bands_) {
      const std::size_t nodes = stored_part(band).count;
      const auto bind = [&](const Copy& from, const Copy& to) {
        return make_bindings(queue_.device(), kernel.pipeline,
                             {constants_.binding(),
                              band.uniform.binding(),
                              locks_.binding(),
                              {from.head.id(), nodes * head_bytes},
                              {from.tail.id(), nodes * tail_bytes},
                              {to.head.id(), nodes * head_bytes},
                              {to.tail.id(), nodes * tail_bytes}});
      };
      kernel.bindings.push_back(
          {bind(band.copies[0], band.copies[1]), bind(band.copies[1], band.copies[0])});
    }
    return kernels_[pass] = std::move(kernel);
  }

  void dispatch(const Pass& pass, int from) {
    const Kernel& kernel = kernel_for(pass);
    const int margins = 2 * sweep_reach * pass.sweeps;
    const int rows_done =
        schedule_.tile_rows > 0 ? schedule_.tile_rows - margins : schedule_.strip_rows;
    for (std::size_t i = 0; i < bands_.size(); ++i) {
      const backend::LatticeBand& rows = bands_[i].rows;
      queue_.record(Command::dispatch(kernel.pipeline, kernel.bindings[i][from].id(),
                                      divide_up(cols_, schedule_.width - margins),
                                      divide_up(rows.end - rows.begin, rows_done)));
    }
  }

  void copy_rows(const Band& from, const Band& to, int copy, int begin, int end) {
    const auto record = [&](Buffer Copy::* buffer, std::size_t bytes) {
      queue_.record(Command::copy(
          (from.copies[copy].*buffer).id(), nodes_in(begin - from.rows.stored_begin) * bytes,
          (to.copies[copy].*buffer).id(), nodes_in(begin - to.rows.stored_begin) * bytes,
          nodes_in(end - begin) * bytes));
    };
    record(&Copy::head, head_bytes);
    record(&Copy::tail, tail_bytes);
  }

  void exchange_edges(int copy) {
    for (std::size_t i = 1; i < bands_.size(); ++i) {
      const Band& above = bands_[i - 1];
      const Band& below = bands_[i];
      copy_rows(above, below, copy, below.rows.stored_begin, below.rows.begin);
      copy_rows(below, above, copy, above.rows.end, above.rows.stored_end);
    }
  }

  Queue& queue_;
  int cols_;
  LatticeSchedule schedule_;
  Uniform<physics::LatticeStep<float>> constants_;
  std::vector<Band> bands_;
  std::vector<DevicePart> parts_;
  std::map<Pass, Kernel> kernels_;
  Table<std::uint32_t> locks_;  // a word holds 32 rows of one column
};

}  // namespace

std::unique_ptr<backend::LatticeSolver> make_lattice(Queue& queue, int cols, int rows,
                                                     const LatticeSchedule& schedule) {
  return std::make_unique<Lattice>(queue, cols, rows, schedule);
}

}  // namespace billow::gpu
