#include "session.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace billow::python {
namespace {

// Frames can grow far dearer within one stride, as when cloth lands.
constexpr int longest_stride = 128;

// Below this, asking the system for its free memory takes longer than the read.
constexpr std::size_t large_buffer_bytes = std::size_t{64} << 20;

}  // namespace

bool Unlocked::interrupted() {
  regain();
  const bool raised = PyErr_CheckSignals() != 0;
  state_ = PyEval_SaveThread();
  return raised;
}

// While Python exits, it ends a daemon thread that asks for the lock by unwinding its stack, which
// would abort the process at the first destructor. So such a thread stays here.
[[gnu::noinline]] void Unlocked::regain() {
  struct Trap {
    bool set = true;
    ~Trap() {
      if (!set) return;
      for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } trap;
  PyEval_RestoreThread(state_);
  trap.set = false;
}

Selection select(const World& world, std::vector<Body> bodies, std::string_view field) {
  const BodyDef& def = world.definition(bodies.at(0));
  const int width = dimensions(def);
  const bool cloth = std::holds_alternative<ClothDef>(def);
  const auto* particles = std::get_if<ParticlesDef>(&def);
  const bool pool = particles != nullptr && is_pool(*particles);
  struct Field {
    std::string_view name;
    bool present;
    int first_column;
    int columns;
  };
  std::string names;
  for (const Field& known : {Field{"positions", true, 0, width},
                             {"velocities", true, width, width},
                             {"normals", cloth, 6, 3},
                             {"strains", cloth, 9, 1},
                             {"ages", pool, 2 * width, 1},
                             {"lifetimes", pool, 2 * width + 1, 1},
                             {"state", true, 0, column_count(def)}}) {
    if (!known.present) continue;
    if (known.name == field)
      return {std::move(bodies), element_count(def), known.first_column, known.columns};
    names += (names.empty() ? "" : ", ") + std::string(known.name);
  }
  throw Error(ErrorKind::bad_input, "this " + std::string(kind_name(def)) + " has no \"" +
                                        std::string(field) + "\"; its fields are " + names);
}

Buffer make_buffer(std::size_t size) {
  if (size * sizeof(float) > large_buffer_bytes) require_host_memory(size * sizeof(float));
  return Buffer(new float[size]);
}

Session::Turn::Turn(Session& session, Unlocked& python) : session_(session) {
  if (session.user_ == std::this_thread::get_id())
    throw std::runtime_error("a signal's handler cannot use the world that it has interrupted");
  if (!session.mutex_.try_lock()) {
    while (!session.mutex_.try_lock_for(patience)) python.check_signals();
  }
  session.user_ = std::this_thread::get_id();
}

Session::Turn::~Turn() {
  session_.user_ = std::thread::id();
  session_.mutex_.unlock();
}

void Session::step(double frame_time, int frames) {
  Unlocked python;
  const Turn turn(*this, python);
  step(python, frame_time, frames);
}

void Session::step(Unlocked& python, double frame_time, int frames) {
  bool interrupted = false;
  while (frames > 1 && !interrupted) {
    const int stride = std::min(stride_, frames);
    const Clock::time_point start = Clock::now();
    world_.step(frame_time, stride);
    frames -= stride;
    // Only a wait tells how long a GPU takes, but the last stride is left to run behind the host.
    if (frames == 0 && world_.backend() == Backend::gpu) break;
    world_.finish();
    const double share = std::chrono::duration<double>(Clock::now() - start) / patience;
    stride_ = static_cast<int>(std::clamp<double>(stride / std::max(share, 1e-6), 1,
                                                  std::min(4 * stride_, longest_stride)));
    interrupted = frames > 0 && python.interrupted();
  }
  if (!interrupted) world_.step(frame_time, frames);
  refresh_views();
  if (interrupted) throw Interrupted();
}

void Session::settle(double seconds, double frame_time) {
  Unlocked python;
  const Turn turn(*this, python);
  settle(python, seconds, frame_time);
}

void Session::settle(Unlocked& python, double seconds, double frame_time) {
  bool interrupted = false;
  Clock::time_point looked = Clock::now();
  world_.settle(seconds, frame_time, [&] {
    if (Clock::now() - looked < patience) return false;
    looked = Clock::now();
    return interrupted = python.interrupted();
  });
  refresh_views();
  if (interrupted) throw Interrupted();
}

void Session::fill(const Selection& selection, float* out) {
  const auto& [bodies, elements, first_column, columns] = selection;
  if (bodies.size() == 1) {
    world_.read(bodies[0], {0, elements, first_column, columns}, {out, selection.size()});
  } else {
    world_.read(bodies, {}, first_column, columns, {out, selection.size()});
  }
}

Buffer Session::view(const Selection& selection) {
  std::erase_if(views_, [](const View& view) { return view.numbers.expired(); });
  const auto found = std::ranges::find(views_, selection, &View::selection);
  Buffer numbers = found != views_.end() ? found->numbers.lock() : nullptr;
  if (numbers) return numbers;
  numbers = make_buffer(selection.size());
  const BodyDef& def = world_.definition(selection.bodies[0]);
  views_.push_back({selection, def.index(), column_count(def), numbers});
  refresh(views_.back());
  return numbers;
}

bool Session::still_fits(const View& view) const {
  return std::ranges::all_of(view.selection.bodies, [&](Body body) {
    try {
      const BodyDef& def = world_.definition(body);
      return def.index() == view.kind && column_count(def) == view.table_columns &&
             element_count(def) == view.selection.elements;
    } catch (const Error&) {
      return false;
    }
  });
}

void Session::refresh(View& view) {
  const Buffer numbers = view.numbers.lock();
  if (!numbers || !still_fits(view)) {
    view.numbers.reset();
    return;
  }
  fill(view.selection, numbers.get());
  if (const auto* cloth = std::get_if<ClothDef>(&world_.definition(view.selection.bodies[0])))
    view.worn_by = cloth->worn_by;
}

void Session::refresh_views() {
  for (View& view : views_) refresh(view);
  std::erase_if(views_, [](const View& view) { return view.numbers.expired(); });
}

void Session::refresh_views_of(Body body) {
  const auto* collider = std::get_if<ColliderDef>(&world_.definition(body));
  const std::string wearer = collider != nullptr ? collider->name : "";
  for (View& view : views_) {
    const std::vector<Body>& bodies = view.selection.bodies;
    if (bodies.size() > 1 || bodies[0] == body || (!wearer.empty() && view.worn_by == wearer))
      refresh(view);
  }
}

render::Renderer& Session::renderer(render::Size size) {
  if (!renderer_) renderer_ = std::make_unique<render::Renderer>(world_.device(), size);
  if (renderer_->size() != size) renderer_->resize(size);
  return *renderer_;
}

}  // namespace billow::python
