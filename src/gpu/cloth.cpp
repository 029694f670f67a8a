// Cloth on the GPU. A frame is: fit and begin; then for each round bend, relax, force and its
// substeps. Every dispatch serves all the cloths of a mesh.
#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <optional>
#include <vector>

#include "billow/error.hpp"
#include "gpu/cloth_group.hpp"
#include "gpu/cloth_tables.hpp"
#include "gpu/engine.hpp"
#include "gpu/shaders.hpp"
#include "gpu/transfer.hpp"

namespace billow::gpu {
namespace {

using Constants = physics::ClothStep<float>;
using Colliders = Table<physics::Collider<float>>;
using Record = physics::Tagged<float>;

// The records of a slot in the state buffer, as shaders/cloth_state.wgsl describes them.
constexpr std::uint32_t header_records = 5;
constexpr std::uint32_t planes = 6;

class Cloths final : public ClothGroup {
 public:
  Cloths(Queue& queue, Colliders& colliders, const prepare::Cloth& prepared,
         const ClothTables& tables, int slots)
      : queue_(queue),
        colliders_(colliders),
        prepared_(prepared),
        sizes_(with_slots(tables.job, slots)),
        job_(queue.device()),
        constants_(queue.device(), sizes_.slots) {
    require_device_memory(queue.device(),
                          sizes_.slots * (state_bytes() + 4 * scratch_bytes(3, head_bytes)));
    state_ = allocate(sizes_.slots * state_bytes());
    offsets_ = allocate(sizes_.slots * corner_bytes());
    // Moments, pushes and normals last for a round, and the state table is written when the frame
    // is over, so they share buffers.
    const Binding heads = allocate(sizes_.slots * scratch_bytes(3, head_bytes));
    const Binding tails = allocate(sizes_.slots * scratch_bytes(2, tail_bytes));
    const Binding surfaces = allocate(sizes_.slots * scratch_bytes(2, head_bytes));
    const Binding lists = upload(tables.lists);
    const Binding hinges = upload(prepared.bending.hinges);
    fit_ = make_kernel(unrolled(shaders::cloth_fit, 8), 128, {});
    begin_ = make_kernel(shaders::cloth_begin, 256, {});
    bend_ = make_kernel(unrolled(shaders::cloth_bend, 3), 128,
                        {lists, hinges, offsets_, heads, surfaces});
    relax_ = make_kernel(unrolled(shaders::cloth_relax, 3), 128,
                         {lists, hinges, offsets_, heads, tails});
    force_ = make_kernel(shaders::cloth_force, 128, {lists, surfaces, tails});
    substep_bindings_ = {colliders.binding(), lists, upload(tables.patches),
                         upload(tables.elements), upload(prepared.tethering.tethers)};
    publish_ = make_kernel(shaders::cloth_publish, 128, {lists, hinges, heads, tails, surfaces});
    reserve_edits(64);
    for (std::size_t slot = 0; slot < sizes_.slots; ++slot) {
      parts_.push_back(
          {0, sizes_.outputs, slot * sizes_.outputs, heads.buffer, tails.buffer, surfaces.buffer});
    }
  }

  [[nodiscard]] int slots() const override { return static_cast<int>(sizes_.slots); }

  void start(int slot, std::span<const Vector> positions) override {
    apply_edits();
    queue_.flush();
    // The header, then positions, velocities, targets and tugs.
    const std::size_t count = positions.size();
    std::vector<Record> records(header_records + 4 * count);
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
      records[header_records + vertex] = {positions[vertex], prepared_.start_weight(vertex)};
      records[header_records + 2 * count + vertex] = {positions[vertex], 0};
    }
    queue_.device().write(state_.buffer, slot * state_bytes(), std::as_bytes(std::span(records)));
    const std::size_t triangles = sizes_.triangles;
    std::vector<float> offsets(3 * triangles);
    for (std::size_t t = 0; t < triangles; ++t) {
      std::tie(offsets[t], offsets[triangles + t], offsets[2 * triangles + t]) =
          prepared_.bending.rest_offsets[t].fields();
    }
    queue_.device().write(offsets_.buffer, slot * corner_bytes(),
                          std::as_bytes(std::span(offsets)));
    mark_stale(slot, slot + 1);
  }

  void configure(int slot, const Constants& constants) override { constants_.set(slot, constants); }

  void place(int slot, std::uint32_t vertex, Vector position, Vector velocity) override {
    pending_.push_back({position, -1, velocity, slot * sizes_.vertices + vertex});
    mark_stale(slot, slot + 1);
  }

  void hold(int slot, std::uint32_t vertex, float weight, Vector target) override {
    pending_.push_back({target, weight, {}, slot * sizes_.vertices + vertex});
  }

  void turn(int slot, const physics::Corners<float>& axes) override {
    apply_edits();
    if (!turning_) {
      turning_.emplace(queue_.device());
      turn_ = make_kernel(shaders::cloth_turn, 256, {turning_->binding()});
    }
    turning_->set(queue_, {axes.a, static_cast<std::uint32_t>(slot), axes.b, 0, axes.c, 0});
    record(turn_, sizes_.vertices);
    turning_->used(queue_);
    mark_stale(slot, slot + 1);
  }

  void step(std::span<const physics::Collider<float>> colliders) override {
    int rounds = 0;
    int longest_round = 0;
    int most_substeps = 0;
    bool alike = true;
    for (std::size_t slot = 0; slot < sizes_.slots; ++slot) {
      const auto substeps = static_cast<int>(constants_[slot].substeps);
      const auto round = static_cast<int>(constants_[slot].round);
      if (substeps == 0 || constants_[slot].stage > 0) continue;
      alike &= longest_round == 0 || round == longest_round;
      rounds = std::max(rounds, divide_up(substeps, round));
      longest_round = std::max(longest_round, round);
      most_substeps = std::max(most_substeps, substeps);
    }
    if (rounds == 0) return;
    // Contact takes registers even where it is skipped, so a world without colliders has its own.
    Kernel& substep = substeps_[colliders.empty() ? 0 : 1];
    if (substep.pipeline == 0) {
      substep = make_substep(
          wgsl_constant("COLLIDES", colliders.empty() ? 0 : 1).append(shaders::cloth_alone), {});
    }
    begin_frame(colliders, 0);
    for (int round = 0; round < rounds; ++round) {
      drive();
      const int left = most_substeps - round * (alike ? longest_round : 1);
      for (int i = sizes_.patches == 1 ? 1 : std::min(longest_round, left); i > 0; --i)
        for_patches(substep);
    }
  }

  MemberKernels enlist(const Meetings& meetings) override {
    const auto [job, points, sums] = meetings;
    const std::string member = (meeting_constants() + wgsl_constant("COLLIDES", 1))
                                   .append(shaders::contact_points)
                                   .append(shaders::cloth_member);
    const auto with_sums = [&](const std::string& shader) {
      return make_kernel(
          std::string(member).append(shaders::cloth_confine).append(shaders::contact_sums) + shader,
          128, {colliders_.binding(), job, points, sums});
    };
    const auto share = [&](int ends) {
      return with_sums(wgsl_constant("ENDS", ends) +
                       unrolled(shaders::cloth_share, guard_passes + 1));
    };
    return {share(0),
            make_substep(
                member + "@group(0) @binding(8) var<uniform> meet: ContactJob;\n"
                         "@group(0) @binding(9) var<storage, read_write> points: array<vec4f>;\n",
                {job, points}),
            with_sums(unrolled(shaders::cloth_push, 3)), share(1)};
  }

  void begin_members(std::span<const physics::Collider<float>> colliders,
                     std::uint32_t stage) override {
    begin_frame(colliders, stage);
  }

  void drive() override {
    dispatch(bend_, sizes_.triangles);
    dispatch(relax_, sizes_.triangles);
    for_vertices(force_);
  }

  void for_vertices(const Kernel& kernel) override { dispatch(kernel, sizes_.vertices); }

  void for_patches(const Kernel& kernel) override {
    dispatch(kernel, std::uint64_t{sizes_.patches} * kernel.workgroup_size);
  }

  void publish() override {
    if (stale_begin_ >= stale_end_) return;
    sizes_.stale_begin = std::exchange(stale_begin_, INT_MAX);
    sizes_.stale_end = std::exchange(stale_end_, 0);
    apply_edits();
    record(publish_, std::uint64_t{sizes_.stale_end - sizes_.stale_begin} * sizes_.outputs);
  }

  void keep(backend::Archive& archive) override {
    apply_edits();
    for (const auto [buffer, bytes] : {state_, offsets_})
      keep_buffer(queue_, archive, buffer, 0, bytes);
    if (archive.restoring()) mark_stale(0, slots());
  }

  void read(int slot, const Slice& slice, float* out) override {
    read_part(queue_, parts_[slot], slice, out);
  }

  [[nodiscard]] std::span<const DevicePart> parts(int slot) const override {
    return {&parts_[slot], 1};
  }

 private:
  static std::uint64_t state_bytes(const backend::ClothJob& sizes) {
    return (header_records + std::uint64_t{planes} * sizes.vertices) * sizeof(Record);
  }
  [[nodiscard]] std::uint64_t state_bytes() const { return state_bytes(sizes_); }
  [[nodiscard]] std::uint64_t corner_bytes() const {
    return std::uint64_t{3} * sizeof(float) * sizes_.triangles;
  }
  // Of a buffer that holds some numbers for each triangle, and later a part of each output row.
  [[nodiscard]] std::uint64_t scratch_bytes(std::uint64_t numbers, std::uint64_t row_bytes) const {
    return (std::max(numbers * sizeof(float) * sizes_.triangles, row_bytes * sizes_.outputs) + 15) /
           16 * 16;
  }

  // As many of the slots as fit in one binding.
  [[nodiscard]] backend::ClothJob with_slots(backend::ClothJob job, int slots) const {
    const std::uint64_t largest =
        std::max<std::uint64_t>({state_bytes(job), std::uint64_t{12} * job.triangles + 16,
                                 std::uint64_t{head_bytes} * job.outputs});
    job.slots = std::clamp<std::uint64_t>(queue_.limits().binding_bytes / largest, 1, slots);
    return job;
  }

  void begin_frame(std::span<const physics::Collider<float>> colliders, std::uint32_t stage) {
    for (std::size_t i = 0; i < colliders.size(); ++i) colliders_.set(i, colliders[i]);
    colliders_.upload(queue_);
    sizes_.colliders = colliders.size();
    sizes_.stage = stage;
    apply_edits();
    dispatch(fit_, fit_.workgroup_size);
    for_vertices(begin_);
    mark_stale(0, slots());
  }

  Kernel make_substep(const std::string& ending, std::initializer_list<Binding> own) {
    std::vector<Binding> bindings = substep_bindings_;
    bindings.insert(bindings.end(), own);
    return make_kernel(std::string(ending).append(shaders::cloth_confine) +
                           unrolled(shaders::cloth_substep, patch_capacity / 256),
                       256, bindings);
  }

  void mark_stale(int begin, int end) {
    stale_begin_ = std::min(stale_begin_, begin);
    stale_end_ = std::max(stale_end_, end);
  }

  Binding allocate(std::uint64_t bytes) {
    if (bytes > queue_.limits().binding_bytes) {
      throw Error(ErrorKind::out_of_memory, "a cloth must fit in one storage binding of this GPU");
    }
    buffers_.push_back(make_buffer(queue_.device(), bytes));
    return {buffers_.back().id(), bytes};
  }

  // A binding cannot be empty.
  template <class T>
  Binding upload(const std::vector<T>& rows) {
    const Binding binding = allocate(std::max<std::size_t>(rows.size(), 1) * sizeof(T));
    if (!rows.empty()) queue_.device().write(binding.buffer, 0, std::as_bytes(std::span(rows)));
    return binding;
  }

  Kernel make_kernel(std::string_view shader, int workgroup_size, const std::vector<Binding>& own) {
    Device& device = queue_.device();
    const PipelineId pipeline = device.pipeline(
        (wgsl_constant("WORKGROUP_SIZE", workgroup_size) + wgsl_constant("HEADER", header_records) +
         wgsl_constant("PLANES", planes) + wgsl_constant("PATCH_CAPACITY", patch_capacity))
            .append(shaders::member_formulas)
            .append(shaders::cloth_formulas)
            .append(shaders::cloth_state)
            .append(shader));
    std::vector<Binding> all{job_.binding(), constants_.binding(), state_};
    all.insert(all.end(), own.begin(), own.end());
    return {pipeline, Bindings(device, device.create_bindings(pipeline, all)),
            static_cast<std::uint32_t>(workgroup_size)};
  }

  void dispatch(const Kernel& kernel, std::uint64_t invocations_a_slot) {
    record(kernel, sizes_.slots * invocations_a_slot);
  }

  void record(const Kernel& kernel, std::uint64_t invocations) {
    job_.set(queue_, sizes_);
    constants_.upload(queue_);
    queue_.record(dispatch_over(queue_.limits(), kernel.pipeline, kernel.bindings.id(), invocations,
                                kernel.workgroup_size));
    job_.used(queue_);
    constants_.used(queue_);
    colliders_.used(queue_);
  }

  void reserve_edits(std::size_t count) {
    if (count <= edit_capacity_) return;
    queue_.flush();
    edits_.emplace(queue_.device(), count);
    edit_ = make_kernel(shaders::cloth_edit, 64, {edits_->binding()});
    edit_capacity_ = count;
  }

  void apply_edits() {
    constexpr std::size_t most_at_once = std::size_t{1} << 18;
    for (std::size_t first = 0; first < pending_.size(); first += most_at_once) {
      sizes_.edits = std::min(pending_.size() - first, most_at_once);
      reserve_edits(std::bit_ceil(sizes_.edits));
      for (std::size_t i = 0; i < sizes_.edits; ++i) edits_->set(i, pending_[first + i]);
      edits_->upload(queue_);
      record(edit_, sizes_.edits);
      edits_->used(queue_);
    }
    pending_.clear();
  }

  Queue& queue_;
  Colliders& colliders_;
  const prepare::Cloth& prepared_;
  backend::ClothJob sizes_;
  Uniform<backend::ClothJob> job_;
  Table<Constants> constants_;
  std::vector<Buffer> buffers_;
  Binding state_;
  Binding offsets_;
  Kernel edit_, turn_, fit_, begin_, bend_, relax_, force_, publish_;
  std::vector<Binding> substep_bindings_;
  std::array<Kernel, 2> substeps_;  // made when first needed
  std::vector<backend::ClothEdit> pending_;
  std::optional<Table<backend::ClothEdit>> edits_;
  std::optional<Uniform<backend::ClothTurn>> turning_;
  std::size_t edit_capacity_ = 0;
  std::vector<DevicePart> parts_;
  int stale_begin_ = INT_MAX;
  int stale_end_ = 0;
};

}  // namespace

std::unique_ptr<backend::ClothSolver> make_cloths(Queue& queue, Colliders& colliders,
                                                  const prepare::Cloth& cloth, int slots) {
  return std::make_unique<Cloths>(queue, colliders, cloth, ClothTables(cloth), slots);
}

}  // namespace billow::gpu
