// Contact on the GPU. The host records every dispatch that a frame could need, and those that the
// device finds needless return at once, so nothing is read back before a frame goes on.
#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "billow/error.hpp"
#include "gpu/cloth_group.hpp"
#include "gpu/contact_tables.hpp"
#include "gpu/engine.hpp"
#include "gpu/shaders.hpp"
#include "gpu/transfer.hpp"

namespace billow::gpu {
namespace {

// As in shaders/contact_state.wgsl and contact_sums.wgsl.
constexpr std::uint64_t record_bytes = 16;
constexpr std::uint64_t contact_planes = 9;
constexpr std::uint64_t listed_planes = 4;  // the others last only for a substep
constexpr std::uint64_t sum_planes = 4;
constexpr std::uint32_t most_points = 1U << 25;

// The start of the sums' header.
struct Books {
  backend::ContactCounts counts;
  std::uint32_t most_pairs, most_bumps;
};

// More of the header, and the frame after which it was read.
struct Listing {
  struct {
    Books books;
    std::uint32_t candidates, bumps;
  } header;
  std::uint32_t frame;
};

// Room at first, which is twice what a deep pile needs. Past `roomy`, it is not all one pile.
constexpr std::uint64_t pairs_a_point = 64;
constexpr std::uint64_t roomy = 1U << 22;
constexpr std::uint64_t least_room = 1U << 15;
// How often the host asks whether the room is running out.
constexpr int frames_between_reads = 8;
// One workgroup serves the guard if each invocation has no more points and pairs than this.
constexpr std::uint32_t most_turns_alone = 24;

std::uint64_t first_room(const backend::ContactJob& job) {
  const std::uint64_t piled = pairs_a_point * job.points;
  return std::max(std::clamp(piled, least_room, roomy), piled / 8);
}

class Contacts final : public backend::ContactSolver {
 public:
  Contacts(Queue& queue, const backend::ContactScene& scene, ContactTables tables)
      : queue_(queue),
        scene_(scene),
        places_(std::move(tables.places)),
        room_(tables.room),
        job_(queue.device()),
        shared_room_(queue.device()),
        parts_(queue.device(), scene.parts.size()),
        joints_(queue.device(), std::max<std::size_t>(scene.joints.size(), 1)) {
    const backend::ContactJob& job = scene.job;
    if (job.points > most_points) refuse();
    tables_ = allocate(tables.records.size());
    queue.device().write(tables_.buffer.id(), 0, std::as_bytes(std::span(tables.records)));
    points_ = allocate(std::uint64_t{job.meshes > 0 ? mesh_planes : bare_planes} * job.points +
                       std::uint64_t{2} * job.skinned);
    sums_ = allocate(sums_header / 4 + sum_planes * job.points);
    bounds_ = allocate(tables.bound_records);
    for (std::uint32_t pass = 0; pass <= guard_passes; ++pass)
      guard_tasks_.emplace_back(queue.device()).set(queue, {pass});
    guard_tasks_.emplace_back(queue.device()).set(queue, {1, 1});
    for (const backend::ContactBody& body : std::span(scene.bodies).first(job.cloths)) {
      auto* group = static_cast<ClothGroup*>(body.solver);
      if (std::ranges::none_of(groups_, [&](const auto& known) { return known.first == group; })) {
        groups_.emplace_back(group,
                             group->enlist({job_.binding(), points_.binding(), sums_.binding()}));
      }
    }
    const std::uint64_t bumps = job.meshes > 0 ? std::uint64_t{3} * job.cloth_triangles : 0;
    make_room(job.meeting != 0 ? first_room(job) : 1, std::min(bumps, roomy / 4));
  }

  void step(std::span<const physics::Collider<float>> colliders) override {
    const backend::ContactJob& job = scene_.job;
    watch_room();
    upload();
    for (auto& [group, kernels] : groups_) group->begin_members(colliders, job.stage);
    if (std::ranges::any_of(scene_.parts,
                            [](const auto& part) { return part.moved * part.skinned > 0; }))
      run(skin_, job.skinned);
    for_vertices(&MemberKernels::begin);
    for (std::uint32_t done = 0; done < job.substeps; ++done) {
      if (job.meshes > 0 && done % job.look_every == 0) look();
      if (job.meeting != 0 && done % job.check_every == 0) search();
      for (auto& [group, kernels] : groups_) {
        if (done % job.round == 0) group->drive();
        group->for_patches(kernels.substep);
      }
      if (job.meshes > 0 || job.meeting != 0) solve();
      for_vertices(&MemberKernels::end);
    }
    job_.used(queue_);
    shared_room_.used(queue_);
    parts_.used(queue_);
    joints_.used(queue_);
  }

  backend::ContactCounts count() override {
    queue_.flush();
    queue_.device().read(sums_.buffer.id(), 0, sizeof(Listing::header),
                         [listing = listing_, frame = frames_](std::span<const std::byte> bytes) {
                           std::memcpy(&listing->header, bytes.data(), bytes.size());
                           listing->frame = frame;
                         });
    queue_.device().finish();
    return listing_->header.books.counts;
  }

  // The candidates and the cloths' bounds last only for a search.
  void keep(backend::Archive& archive) override {
    const auto keep_records = [&](const Storage& storage, std::uint64_t first,
                                  std::uint64_t count) {
      keep_buffer(queue_, archive, storage.buffer.id(), first * record_bytes, count * record_bytes);
    };
    std::uint32_t pairs = room_.pairs;
    std::uint32_t bumps = room_.bumps;
    archive(pairs, bumps, *books_, frames_);
    if (archive.restoring()) make_room(pairs, bumps);
    for (const Storage* whole : {&points_, &sums_})
      keep_records(*whole, 0, whole->bytes / record_bytes);
    keep_records(bounds_, room_.meshes.first, room_.lies_at - room_.meshes.first);
    if (listing_->frame == frames_) {
      pairs = std::min(pairs, listing_->header.books.counts.pairs);
      bumps = std::min(bumps, listing_->header.bumps);
    }
    archive.at_most(pairs, room_.pairs);
    archive.at_most(bumps, room_.bumps);
    for (std::uint64_t plane = 0; plane < listed_planes; ++plane) {
      const std::uint64_t first = plane * (room_.pairs + room_.bumps);
      keep_records(contacts_, first, pairs);
      keep_records(contacts_, first + room_.pairs, bumps);
    }
  }

 private:
  struct Storage {
    Buffer buffer;
    std::uint64_t bytes = 0;

    [[nodiscard]] Binding binding() const { return {buffer.id(), bytes}; }
  };

  [[noreturn]] static void refuse() {
    throw Error(
        ErrorKind::out_of_memory,
        "the cloths and meshes that meet each other must fit in one storage binding of this "
        "GPU; use the cpu back end, or self_collision = false");
  }

  Storage allocate(std::uint64_t records) {
    const std::uint64_t bytes = std::max<std::uint64_t>(records, 1) * record_bytes;
    if (bytes > queue_.limits().binding_bytes) refuse();
    require_device_memory(queue_.device(), bytes);
    return {make_buffer(queue_.device(), bytes), bytes};
  }

  // Keeps the contacts that are listed, so that it does not matter to the result when this happens.
  void make_room(std::uint64_t pairs, std::uint64_t bumps) {
    const std::uint64_t most = queue_.limits().binding_bytes / (contact_planes * record_bytes);
    bumps = std::max<std::uint64_t>(std::min({bumps, most / 2, most - room_.pairs}), room_.bumps);
    pairs = std::max<std::uint64_t>(std::min(pairs, most - bumps), room_.pairs);
    if (pairs == room_.pairs && bumps == room_.bumps) return;
    Storage contacts = allocate(contact_planes * (pairs + bumps));
    Storage candidates = allocate(pairs);
    for (std::uint64_t plane = 0; plane < listed_planes; ++plane) {
      const auto copy = [&](std::uint64_t from, std::uint64_t to, std::uint64_t count) {
        if (count == 0) return;
        queue_.record(Command::copy(
            contacts_.buffer.id(), (plane * (room_.pairs + room_.bumps) + from) * record_bytes,
            contacts.buffer.id(), (plane * (pairs + bumps) + to) * record_bytes,
            count * record_bytes));
      };
      copy(0, 0, room_.pairs);
      copy(room_.pairs, pairs, room_.bumps);
    }
    queue_.flush();
    std::swap(contacts_, contacts);
    std::swap(candidates_, candidates);
    room_.pairs = pairs;
    room_.bumps = bumps;
    make_kernels();
  }

  // Doubles the room before it runs out.
  void watch_room() {
    const backend::ContactJob& job = scene_.job;
    const std::uint64_t pairs =
        room_.pairs == 1 && job.meeting != 0 ? first_room(job) : books_->most_pairs;
    const std::uint64_t bumps = std::min<std::uint64_t>(std::uint64_t{2} * books_->most_bumps,
                                                        std::uint64_t{3} * job.cloth_triangles);
    if (2 * pairs > room_.pairs || bumps > room_.bumps) {
      make_room(2 * pairs > room_.pairs ? 3 * pairs : 0, bumps > room_.bumps ? bumps * 3 / 2 : 0);
    }
    // The callback holds the books until it has run.
    if (++frames_ % frames_between_reads != 2 || books_.use_count() > 1) return;
    queue_.flush();
    queue_.device().read(sums_.buffer.id(), 0, sizeof(Books),
                         [books = books_](std::span<const std::byte> bytes) {
                           std::memcpy(books.get(), bytes.data(), sizeof(Books));
                         });
  }

  void upload() {
    for (std::size_t i = 0; i < scene_.parts.size(); ++i) {
      backend::ContactPart part = scene_.parts[i];
      part.hull_at = places_[i].hull;
      part.rest_at = places_[i].rest;
      part.skin_at = places_[i].skin;
      parts_.set(i, part);
    }
    for (std::size_t i = 0; i < scene_.joints.size(); ++i) joints_.set(i, scene_.joints[i]);
    parts_.upload(queue_);
    joints_.upload(queue_);
    job_.set(queue_, scene_.job);
    shared_room_.set(queue_, room_);
  }

  Kernel make_kernel(std::initializer_list<std::string_view> texts, int workgroup_size,
                     std::initializer_list<Binding> own = {}) {
    std::string shader = meeting_constants() + wgsl_constant("WORKGROUP_SIZE", workgroup_size) +
                         wgsl_constant("CHUNK", backend::triangle_chunk) +
                         wgsl_constant("MOST_CANDIDATES", backend::most_candidates) +
                         wgsl_constant("OWNS_CORNER", prepare::owns_corner) +
                         wgsl_constant("OWNS_EDGE", prepare::owns_edge) +
                         wgsl_constant("OF_SOLID", prepare::of_solid);
    for (const std::string_view text :
         {shaders::member_formulas, shaders::contact_formulas, shaders::contact_points,
          shaders::contact_sums, shaders::contact_state}) {
      shader += text;
    }
    for (const std::string_view text : texts) shader += unrolled(text, 4);
    std::vector<Binding> all{job_.binding(),       shared_room_.binding(), parts_.binding(),
                             tables_.binding(),    joints_.binding(),      points_.binding(),
                             sums_.binding(),      contacts_.binding(),    bounds_.binding(),
                             candidates_.binding()};
    all.insert(all.end(), own);
    Device& device = queue_.device();
    const PipelineId pipeline = device.pipeline(shader);
    return {pipeline, Bindings(device, device.create_bindings(pipeline, all)),
            static_cast<std::uint32_t>(workgroup_size)};
  }

  void make_kernels() {
    using namespace shaders;
    const backend::ContactJob& job = scene_.job;
    const bool meets = room_.pairs > 1;
    for (const int meshes : {0, 1}) {
      if (meshes == 0 ? !meets : job.meshes == 0) continue;
      const std::string which = wgsl_constant("MESHES", meshes);
      bound_[meshes] = make_kernel({which, contact_tree, contact_bound}, backend::triangle_chunk);
      crown_[meshes] = make_kernel({which, contact_tree, contact_crown}, 256);
    }
    if (job.skinned > 0) skin_ = make_kernel({contact_skin}, 128);
    if (job.meshes > 0) {
      tangents_ = make_kernel({contact_tree, contact_walk, contact_meshes, contact_tangents}, 64);
      bumps_ = make_kernel({contact_tree, contact_walk, contact_meshes, contact_bumps}, 64);
    }
    aim_ = make_kernel({contact_aim}, 128);
    solve_ = make_kernel({contact_solve}, 128);
    if (!meets) return;
    search_ = make_kernel({contact_tree, contact_walk, contact_search}, 128);
    examine_ = make_kernel({contact_examine}, 128);
    const std::string passes = wgsl_constant("GUARD_PASSES", guard_passes);
    const auto widest = static_cast<int>(std::min(queue_.limits().workgroup_invocations, 1024U));
    for (std::size_t i = 0; i < guards_.size(); ++i) {
      const bool alone = i > guard_passes && !queue_.device().info().software;
      guards_[i] =
          make_kernel({passes, contact_guard}, alone ? widest : 128, {guard_tasks_[i].binding()});
    }
  }

  void run(const Kernel& kernel, std::uint64_t invocations) {
    queue_.record(dispatch_over(queue_.limits(), kernel.pipeline, kernel.bindings.id(), invocations,
                                kernel.workgroup_size));
  }

  // The lists' lengths are known only on the device, so invocations stride through them.
  void run_over_list(const Kernel& kernel) {
    const std::uint64_t most = queue_.device().info().software ? 1024 : 1U << 17;
    run(kernel, std::min(std::uint64_t{16} * scene_.job.points, most));
  }

  void for_vertices(Kernel MemberKernels::* kernel) {
    for (auto& [group, kernels] : groups_) group->for_vertices(kernels.*kernel);
  }

  void look() {
    if (scene_.job.moved != 0) run(bound_[1], scene_.job.mesh_triangles);
    run(crown_[1], 1);
    run(tangents_, scene_.job.points);
    run(bumps_, scene_.job.cloth_triangles);
  }

  void search() {
    run(bound_[0], scene_.job.cloth_triangles);
    run(crown_[0], 1);
    run(search_, std::uint64_t{scene_.job.cloth_triangles} / 16 * search_.workgroup_size);
    run_over_list(examine_);
  }

  void solve() {
    run_over_list(aim_);
    for (std::uint32_t pass = 0; pass < scene_.job.passes; ++pass) {
      run_over_list(solve_);
      for_vertices(&MemberKernels::push);
    }
    if (scene_.job.meeting == 0) return;
    run_over_list(guards_[0]);
    // The later passes seldom have work, yet each costs a dispatch. Either way gives the same bits.
    const Kernel& alone = guards_.back();
    if (scene_.job.points + books_->counts.pairs <= most_turns_alone * alone.workgroup_size) {
      run(alone, 1);
      return;
    }
    for (int pass = 1; pass <= guard_passes; ++pass) run_over_list(guards_[pass]);
  }

  Queue& queue_;
  const backend::ContactScene& scene_;
  std::vector<ContactTables::Places> places_;
  backend::ContactRoom room_;
  Uniform<backend::ContactJob> job_;
  Uniform<backend::ContactRoom> shared_room_;
  std::vector<Uniform<std::array<std::uint32_t, 4>>> guard_tasks_;
  Table<backend::ContactPart> parts_;
  Table<physics::Affine<float>> joints_;
  Storage tables_, points_, sums_, bounds_, contacts_, candidates_;
  std::vector<std::pair<ClothGroup*, MemberKernels>> groups_;
  std::array<Kernel, 2> bound_, crown_;  // of the cloths' tree, and of the meshes'
  Kernel skin_, search_, examine_, tangents_, bumps_, aim_, solve_;
  std::array<Kernel, guard_passes + 2> guards_;  // each pass, the pools, and all but the first pass
  std::shared_ptr<Books> books_ = std::make_shared<Books>();
  std::shared_ptr<Listing> listing_ = std::make_shared<Listing>();
  std::uint32_t frames_ = 0;
};

}  // namespace

std::string meeting_constants() {
  return wgsl_constant("BARE_PLANES", bare_planes) + wgsl_constant("MESH_PLANES", mesh_planes) +
         wgsl_constant("SUMS_HEADER", sums_header) +
         "const SLEEP_TIME = " + std::to_string(static_cast<int>(backend::sleep_time * 1000)) +
         "e-3f;\n";
}

std::size_t most_shared_points(const GpuLimits& limits) {
  return limits.binding_bytes / (pairs_a_point / 2 * contact_planes * record_bytes);
}

std::unique_ptr<backend::ContactSolver> make_contacts(Queue& queue,
                                                      const backend::ContactScene& scene) {
  return std::make_unique<Contacts>(queue, scene, ContactTables(scene));
}

}  // namespace billow::gpu
