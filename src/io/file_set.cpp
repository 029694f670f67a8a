#include "file_set.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <fstream>
#include <random>
#include <thread>
#include <utility>

#include "billow/error.hpp"
#include "billow/io/bookmark.hpp"

namespace billow::io {
namespace {

namespace fs = std::filesystem;

std::array<std::atomic<FileSet*>, 64> open_sets{};
// Handlers that are using those sets now.
std::atomic<int> handlers = 0;

[[noreturn]] void fail(const fs::path& file, int error_number) {
  throw Error(ErrorKind::io, "cannot write " + file.string() + ": " +
                                 std::generic_category().message(error_number));
}

// Holds this thread's signals back for as long as it lives.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous_);
  }
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

 private:
  sigset_t previous_{};
};

// Gives the reason for a failure, or 0.
int write_and_sync(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0) return errno;
    bytes.remove_prefix(written);
  }
  return fsync(file) == 0 ? 0 : errno;
}

}  // namespace

FileSet::FileSet(const fs::path& folder, std::span<const fs::path> inputs) : folder_(folder) {
  std::error_code problem;
  for (const fs::path& input : inputs) inputs_.insert(fs::canonical(input, problem));
  place_ = fs::canonical(folder / ".", problem);
  if (problem) fail(folder, problem.value());
  std::random_device random;
  hidden_ = place_ / (".billow-" + std::to_string(std::uint64_t{random()} << 32 | random()));

  const HeldSignals held;
  if (mkdir(hidden_.c_str(), S_IRWXU) != 0) fail(place_, errno);
  descriptor_ = open(hidden_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (std::size_t i = 0; descriptor_ >= 0 && slot_ == nullptr && i < open_sets.size(); ++i) {
    FileSet* empty = nullptr;
    if (open_sets[i].compare_exchange_strong(empty, this)) slot_ = &open_sets[i];
  }
  if (slot_ != nullptr) return;
  if (descriptor_ >= 0) close(descriptor_);
  rmdir(hidden_.c_str());
  fail(place_, EMFILE);
}

FileSet::~FileSet() {
  discard();
  slot_->store(nullptr);
  while (handlers > 0) std::this_thread::yield();
  close(descriptor_);
}

bool FileSet::is_input(const std::string& name) const {
  std::error_code missing;
  const fs::path file = fs::canonical(place_ / name, missing);
  return !missing && inputs_.contains(file);
}

void FileSet::check(const std::string& name) const {
  const auto refuse = [&](const std::string& reason) {
    throw Error(ErrorKind::bad_input, "cannot write " + (folder_ / name).string() + ": " + reason);
  };
  std::error_code problem;
  const fs::file_status old = fs::status(place_ / name, problem);
  if (!fs::status_known(old)) refuse(problem.message());
  if (!fs::exists(old)) return;
  if (!fs::is_regular_file(old)) refuse("it is not a regular file");
  if (is_input(name)) refuse("the scene reads this file; pick another name");
  if (access((place_ / name).c_str(), W_OK) != 0) fail(folder_ / name, errno);
}

void FileSet::add(const std::string& name, std::string_view bytes) {
  check(name);
  names_.push_back(name);
  const std::string number = std::to_string(count_++);
  const int file =
      openat(descriptor_, number.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) fail(folder_ / name, errno);
  struct stat old{};
  if (stat((place_ / name).c_str(), &old) == 0) fchmod(file, old.st_mode & 0777);
  const int reason = write_and_sync(file, bytes);
  if (close(file) != 0 || reason != 0) fail(folder_ / name, reason != 0 ? reason : errno);
}

void FileSet::retire(const std::string& name) {
  if (!is_input(name)) retired_.push_back(name);
}

void FileSet::retire_sequence(const Numbering& numbering, std::string_view first_words) {
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(place_, unreadable)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(numbering.before) || !entry.is_regular_file(unreadable)) continue;
    int frame = 0;
    const char* const rest =
        std::from_chars(name.data() + numbering.before.size(), name.data() + name.size(), frame)
            .ptr;
    std::string start(first_words.size(), '\0');
    if (rest != numbering.after || frame < 0) continue;
    std::ifstream(entry.path()).read(start.data(), std::ssize(start));
    if (start == first_words) retire(name);
  }
}

void FileSet::commit(AtomicFile* last) {
  // A handler on this thread would wait for ever.
  const HeldSignals held;
  State open = State::open;
  if (!state_.compare_exchange_strong(open, State::committing)) fail(place_, ECANCELED);
  try {
    move_files(last);
  } catch (...) {
    state_ = State::open;
    throw;
  }
  std::error_code ignored;
  fs::remove_all(hidden_, ignored);
  state_ = State::closed;
}

void FileSet::move_files(AtomicFile* last) {
  std::vector<std::pair<fs::path, fs::path>> moved;
  const auto move = [&](const fs::path& from, const fs::path& to, const std::string& name) {
    if (std::rename(from.c_str(), to.c_str()) != 0) fail(folder_ / name, errno);
    moved.emplace_back(from, to);
  };
  const auto set_aside = [&](const std::string& name) {
    check(name);
    if (!fs::exists(fs::symlink_status(place_ / name))) return;
    move(place_ / name, hidden_ / ("earlier-" + std::to_string(moved.size())), name);
  };
  try {
    // All first, so that even a power cut leaves no mixture of old and new.
    for (const std::string& name : retired_) set_aside(name);
    for (const std::string& name : names_) set_aside(name);
    for (std::size_t i = 0; i < names_.size(); ++i) {
      move(hidden_ / std::to_string(i), place_ / names_[i], names_[i]);
    }
    if (last != nullptr) last->commit();
  } catch (...) {
    for (; !moved.empty(); moved.pop_back()) {
      static_cast<void>(std::rename(moved.back().second.c_str(), moved.back().first.c_str()));
    }
    throw;
  }
}

void FileSet::keep(Bookmark& bookmark) {
  const fs::path part = fs::absolute(bookmark.next_part());
  bookmark(names_);
  if (bookmark.restoring()) {
    take_over(bookmark, part);
  } else {
    // Each file was synced when it was added, but not its name.
    if (fsync(descriptor_) != 0) fail(place_, errno);
    if (!kept_ && std::rename(hidden_.c_str(), part.c_str()) != 0) fail(place_, errno);
  }
  kept_ = true;
  // The name must outlive a handler on another thread that has already found it.
  while (handlers > 0) std::this_thread::yield();
  hidden_ = part;
}

void FileSet::take_over(Bookmark& bookmark, const fs::path& part) {
  for (std::size_t i = 0; i < names_.size(); ++i) {
    std::error_code missing;
    if (fs::path(names_[i]).has_parent_path() ||
        !fs::is_regular_file(fs::symlink_status(part / std::to_string(i), missing))) {
      bookmark.refuse("the unfinished " + names_[i] + " is missing");
    }
  }
  const int earlier = open(part.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (earlier < 0) fail(part, errno);
  fs::remove_all(hidden_);
  kept_ = true;
  close(std::exchange(descriptor_, earlier));
  count_ = names_.size();
}

void FileSet::discard() noexcept {
  // Waits for a commit on another thread.
  for (State state = State::open; !state_.compare_exchange_weak(state, State::closed);) {
    if (state == State::committing) state = State::open;
  }
  if (kept_) return;
  // Another thread may add a file in the meantime.
  for (int round = 0; round < 4 && rmdir(hidden_.c_str()) != 0 && errno != ENOENT; ++round) {
    for (std::size_t i = 0; i < count_; ++i) {
      std::array<char, 24> number{};
      std::to_chars(number.data(), &number.back(), i);
      unlinkat(descriptor_, number.data(), 0);
    }
  }
}

void FileSet::discard_all() noexcept {
  ++handlers;
  for (const std::atomic<FileSet*>& slot : open_sets) {
    if (FileSet* const set = slot.load()) set->discard();
  }
  --handlers;
}

}  // namespace billow::io
