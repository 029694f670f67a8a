// A pool of particles on the GPU: a dispatch over the births, and one over the rows, for each part.
#include <bit>
#include <cstring>
#include <optional>

#include "gpu/engine.hpp"
#include "gpu/shaders.hpp"
#include "gpu/surfaces.hpp"

namespace billow::gpu {
namespace {

// Small, because a workgroup keeps its registers until its last collision is resolved.
constexpr int pool_workgroup = 64;
constexpr std::size_t life_bytes = 8;
// Forces or solids that are written out in the shader.
constexpr int most_unrolled = 8;
// Each holds a copy of the whole buffer of hits.
constexpr int most_reads = 3;

// The start of Tally in pool_state.wgsl.
struct Counts {
  std::uint32_t hits, alive;
  std::uint64_t replaced;
};

Counts counts_in(std::span<const std::byte> bytes) {
  Counts counts{};
  std::memcpy(&counts, bytes.data(), sizeof(counts));
  return counts;
}

// How a list is written out. A count of -1 is a loop.
struct Unrolling {
  int count = 0;
  int kinds = 0;  // two bits each
  bool operator==(const Unrolling&) const = default;
};

template <class Row>
Unrolling unrolling_of(std::span<const Row> rows) {
  if (rows.size() > most_unrolled) return {-1, 0};
  Unrolling result{static_cast<int>(rows.size()), 0};
  for (std::size_t i = 0; i < rows.size(); ++i)
    result.kinds |= static_cast<int>(rows[i].kind << 2 * i);
  return result;
}

std::string declare_list(int binding, const std::string& name, const std::string& type,
                         Unrolling unrolling) {
  return "@group(0) @binding(" + std::to_string(binding) + ") var<" +
         (unrolling.count < 0 ? "storage" : "uniform") + "> " + name + ": array<" + type +
         (unrolling.count < 0 ? "" : ", " + std::to_string(most_unrolled)) + ">;\n";
}

// A table that is made anew when its rows outgrow it.
template <class Row>
class List {
 public:
  // True if the buffer is a new one.
  bool set(Queue& queue, std::span<const Row> rows, BufferUse use) {
    const bool renewed = !table_ || rows.size() > size_ || use != use_;
    if (renewed) {
      const std::size_t size = std::bit_ceil(std::max<std::size_t>(rows.size(), most_unrolled));
      if (size * sizeof(Row) > queue.limits().binding_bytes) {
        throw Error(ErrorKind::out_of_memory,
                    "a frame has more bursts, emitters or forces than fit "
                    "in one storage binding of this GPU");
      }
      queue.flush();
      table_ = std::make_unique<Table<Row>>(queue.device(), size, use);
      size_ = size;
      use_ = use;
    }
    for (std::size_t i = 0; i < rows.size(); ++i) table_->set(i, rows[i]);
    table_->upload(queue);
    return renewed;
  }

  Table<Row>* operator->() const { return table_.get(); }

 private:
  std::unique_ptr<Table<Row>> table_;
  std::size_t size_ = 0;
  BufferUse use_{};
};

class Pool final : public backend::PoolSolver {
 public:
  Pool(Queue& queue, int dimensions, std::size_t capacity, std::size_t max_hits)
      : queue_(queue),
        flat_(dimensions == 2),
        records_(max_hits > 0),
        job_(queue.device()),
        constants_(queue.device()),
        tally_buffer_(
            queue, sizeof(Counts) + std::max<std::size_t>(max_hits, 1) * sizeof(backend::HitRecord),
            "max_hits", "max_hits"),
        nothing_(queue, Surfaces::face_bytes, "") {
    Device& device = queue.device();
    require_device_memory(
        device, std::uint64_t{capacity} * (head_bytes + (flat_ ? 0 : tail_bytes) + life_bytes));
    const std::size_t most = queue.limits().binding_bytes / head_bytes;
    for (std::size_t first = 0; first < capacity; first += most) {
      const std::size_t count = std::min(most, capacity - first);
      Chunk& chunk =
          chunks_.emplace_back(Chunk{.heads = {queue, count * head_bytes, ""},
                                     .tails = {queue, (flat_ ? 1 : count) * tail_bytes, ""},
                                     .lives = {queue, count * life_bytes, ""},
                                     .first_row = Uniform<std::uint32_t>(device)});
      chunk.first_row.set(queue, static_cast<std::uint32_t>(first));
      parts_.push_back({.first = first,
                        .count = count,
                        .head = chunk.heads.buffer.id(),
                        .tail = flat_ ? 0 : chunk.tails.buffer.id(),
                        .life = chunk.lives.buffer.id()});
    }
  }

  void restart(std::size_t used, std::shared_ptr<backend::PoolTally> tally) override {
    tally_ = std::move(tally);
    take_census(used, true);
    zero_counts(0, sizeof(Counts));
    unread_hits_ = false;
  }

  void write(std::size_t first, std::span<const float> rows) override {
    for (const DevicePart& part : parts_) write_part(queue_, part, first, rows);
  }

  void read(const Slice& slice, float* out) override {
    for (const DevicePart& part : parts_) read_part(queue_, part, slice, out);
  }

  [[nodiscard]] std::span<const DevicePart> parts() const override { return parts_; }

  void set_faces(std::span<const backend::EmitterFace> faces) override {
    if (faces.empty() && !faces_) return;
    queue_.flush();
    if (faces.empty()) {
      faces_.reset();
    } else {
      faces_ =
          Storage(queue_, std::vector(faces.begin(), faces.end()), "the emitters' meshes", "mesh");
    }
    birth_pipeline_ = 0;
  }

  void prepare(const backend::PoolFrame& frame, bool emits) override {
    if (emits) prepare_births(frame);
    prepare_step(frame);
  }

  void step(const backend::PoolFrame& frame) override {
    job_.set(queue_, frame.job);
    constants_.set(queue_, frame.constants);
    if (frame.job.births > 0) prepare_births(frame);
    prepare_step(frame);
    for (std::size_t i = 0; i < parts_.size() && parts_[i].first < frame.job.used; ++i) {
      if (frame.job.births > 0) dispatch(birth_pipeline_, chunks_[i].birth, frame.job.births);
      dispatch(step_pipeline_, chunks_[i].step, used_in(parts_[i], frame.job.used));
    }
    job_.used(queue_);
    constants_.used(queue_);
    forces_->used(queue_);
    solids_->used(queue_);
    if (frame.job.births > 0) runs_->used(queue_);
    unread_hits_ = records_;
  }

  void fetch_hits(bool all) override {
    if (tally_->reads > 0) queue_.device().deliver();
    if (!unread_hits_ || (!all && tally_->reads >= most_reads)) return;
    queue_.flush();
    ++tally_->reads;
    // Their number is not known here, and asking for it first would double the delay.
    queue_.device().read_later(
        tally_buffer_.buffer.id(), tally_buffer_.bytes,
        [tally = tally_](std::span<const std::byte> bytes) {
          const std::size_t count = counts_in(bytes).hits;
          tally->add_hits(
              {reinterpret_cast<const backend::HitRecord*>(bytes.data() + sizeof(Counts)),
               std::min(count, tally->max_hits)},
              count);
          --tally->reads;
        });
    zero_counts(offsetof(Counts, hits), sizeof(Counts::hits));
    unread_hits_ = false;
  }

  void count(std::size_t used) override {
    zero_counts(offsetof(Counts, alive), sizeof(Counts::alive));
    take_census(used, false);
    queue_.device().read(tally_buffer_.buffer.id(), 0, sizeof(Counts),
                         [tally = tally_](std::span<const std::byte> bytes) {
                           tally->alive = counts_in(bytes).alive;
                           tally->replaced = counts_in(bytes).replaced;
                         });
  }

  void keep_replaced(backend::Archive& archive) override {
    keep_buffer(queue_, archive, tally_buffer_.buffer.id(), offsetof(Counts, replaced),
                sizeof(Counts::replaced));
  }

  void keep(backend::Archive& archive) override { archive(moves_); }

 private:
  struct Chunk {
    Storage heads, tails, lives;
    Uniform<std::uint32_t> first_row;
    Bindings birth{}, step{};
  };

  // All that the step's shader and bindings depend on.
  struct Variant {
    backend::PoolFeatures features;
    Unrolling forces, solids;
    BufferId faces;
    bool moves;
    bool operator==(const Variant&) const = default;
  };

  static std::size_t used_in(const DevicePart& part, std::size_t used) {
    return std::min(part.count, used - part.first);
  }

  [[nodiscard]] PipelineId pipeline_of(std::string constants, std::string_view schedule) const {
    return queue_.device().pipeline(
        constants.append(wgsl_constant("WORKGROUP_SIZE", pool_workgroup))
            .append(wgsl_constant("FLAT", flat_ ? 1 : 0))
            .append(shaders::pool_formulas)
            .append(shaders::pool_state)
            .append(unrolled(schedule, most_unrolled)));
  }

  [[nodiscard]] Bindings bind(PipelineId pipeline, const Chunk& chunk,
                              std::initializer_list<Binding> more) const {
    std::vector<Binding> all{job_.binding(),        chunk.first_row.binding(),
                             chunk.heads.binding(), chunk.tails.binding(),
                             chunk.lives.binding(), tally_buffer_.binding()};
    all.insert(all.end(), more);
    return {queue_.device(), queue_.device().create_bindings(pipeline, all)};
  }

  void dispatch(PipelineId pipeline, const Bindings& bindings, std::size_t invocations) {
    queue_.record(
        dispatch_over(queue_.limits(), pipeline, bindings.id(), invocations, pool_workgroup));
  }

  void zero_counts(std::size_t offset, std::size_t bytes) {
    constexpr std::array<std::byte, sizeof(Counts)> zeros{};
    queue_.flush();
    queue_.device().write(tally_buffer_.buffer.id(), offset, std::span(zeros).first(bytes));
  }

  void take_census(std::size_t used, bool clears) {
    if (used == 0) return;
    const PipelineId pipeline =
        pipeline_of(wgsl_constant("CLEARS", clears ? 1 : 0), shaders::pool_census);
    job_.set(queue_, {.used = static_cast<std::uint32_t>(used)});
    for (std::size_t i = 0; i < parts_.size() && parts_[i].first < used; ++i) {
      const Bindings bindings = bind(pipeline, chunks_[i], {});
      dispatch(pipeline, bindings, used_in(parts_[i], used));
      queue_.flush();
    }
  }

  void prepare_births(const backend::PoolFrame& frame) {
    if (!runs_.set(queue_, frame.births, BufferUse::storage) && birth_pipeline_ != 0) return;
    birth_pipeline_ = pipeline_of({}, shaders::pool_birth);
    for (Chunk& chunk : chunks_) {
      chunk.birth =
          bind(birth_pipeline_, chunk,
               {constants_.binding(), runs_->binding(), (faces_ ? *faces_ : nothing_).binding()});
    }
  }

  void prepare_step(const backend::PoolFrame& frame) {
    const auto* surfaces = static_cast<const Surfaces*>(frame.surfaces);
    moves_ |= std::ranges::any_of(frame.solids, &backend::PoolSolid::moves);
    const Variant variant{frame.features, unrolling_of(frame.forces), unrolling_of(frame.solids),
                          surfaces != nullptr ? surfaces->faces().buffer : 0, moves_};
    const auto use_of = [](Unrolling list) {
      return list.count < 0 ? BufferUse::storage : BufferUse::uniform;
    };
    if (forces_.set(queue_, frame.forces, use_of(variant.forces))) variant_.reset();
    if (solids_.set(queue_, frame.solids, use_of(variant.solids))) variant_.reset();
    if (variant == variant_) return;
    const backend::PoolFeatures& has = frame.features;
    std::string text = declare_list(7, "forces", "PoolForce", variant.forces) +
                       declare_list(8, "solids", "PoolSolid", variant.solids);
    for (const auto& [name, value] : std::initializer_list<std::pair<const char*, int>>{
             {"DRAG", has.drag},
             {"STRONG_DRAG", has.strong_drag},
             {"GUSTS", has.gusts},
             {"POINTER", has.pointer},
             {"LIMITED", has.limited},
             {"BOXED", has.boxed},
             {"STICKS", has.sticks},
             {"DIES", has.dies},
             {"RECORDS", records_},
             {"MOVES", moves_},
             {"SURFACES", surfaces != nullptr},
             {"FORCES", variant.forces.count},
             {"FORCE_KINDS", variant.forces.kinds},
             {"SOLIDS", variant.solids.count},
             {"SOLID_KINDS", variant.solids.kinds}}) {
      text += wgsl_constant(name, value);
    }
    step_pipeline_ = pipeline_of(text.append(shaders::surface_state), shaders::pool_step);
    queue_.flush();
    for (Chunk& chunk : chunks_) {
      chunk.step = bind(step_pipeline_, chunk,
                        {constants_.binding(), forces_->binding(), solids_->binding(),
                         surfaces != nullptr ? surfaces->faces() : nothing_.binding(),
                         surfaces != nullptr ? surfaces->nodes() : nothing_.binding()});
    }
    variant_ = variant;
  }

  Queue& queue_;
  bool flat_;
  bool records_;
  Uniform<backend::PoolJob> job_;
  Uniform<physics::PoolStep<float>> constants_;
  Storage tally_buffer_;
  Storage nothing_;  // is bound in place of what a pool does not have
  std::optional<Storage> faces_;
  List<backend::Births> runs_;
  List<backend::PoolForce> forces_;
  List<backend::PoolSolid> solids_;
  std::vector<Chunk> chunks_;
  std::vector<DevicePart> parts_;
  PipelineId birth_pipeline_ = 0;  // 0 until the chunks have its bindings
  PipelineId step_pipeline_ = 0;
  std::optional<Variant> variant_;
  std::shared_ptr<backend::PoolTally> tally_;
  bool unread_hits_ = false;
  // It stays on, so that a solid that starts and stops does not change the shader each time.
  bool moves_ = false;
};

}  // namespace

std::unique_ptr<backend::PoolSolver> make_pool(Queue& queue, int dimensions, std::size_t capacity,
                                               std::size_t max_hits) {
  return std::make_unique<Pool>(queue, dimensions, capacity, max_hits);
}

}  // namespace billow::gpu
