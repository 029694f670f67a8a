#include "billow/io/atomic_file.hpp"

#include <sys/stat.h>

#include "io/scratch.hpp"

namespace billow::test {
namespace {

using doctest::Contains;
using io::AtomicFile;

void put(AtomicFile& file, std::string_view text) {
  file.write(std::as_bytes(std::span(text)));
}

TEST_CASE("an atomic file replaces the old one only on commit") {
  const Scratch scratch;
  scratch.write("out.txt", "old");
  for (const bool commit : {false, true}) {
    {
      AtomicFile file("out.txt");
      put(file, "new ");
      put(file, "text");
      CHECK(contents("out.txt") == "old");
      if (commit) file.commit();
    }
    CHECK(contents("out.txt") == (commit ? "new text" : "old"));
    CHECK(scratch.names() == Names{"out.txt"});
  }
}

TEST_CASE("another writer can fill an atomic file by its path") {
  const Scratch scratch;
  AtomicFile file("-film.mp4");
  CHECK(file.temporary_path().is_absolute());
  CHECK(file.temporary_path().extension() == ".mp4");
  std::ofstream(file.temporary_path()) << "frames";
  file.commit();
  CHECK(contents("-film.mp4") == "frames");
  CHECK(scratch.names() == Names{"-film.mp4"});
}

TEST_CASE("an atomic file keeps links and permissions") {
  const Scratch scratch;
  scratch.write("data/private.txt", "old");
  const fs::perms owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions("data/private.txt", owner);
  fs::create_symlink("data/private.txt", "link.txt");
  fs::create_symlink("data/future.txt", "dangling.txt");
  for (const char* name : {"link.txt", "dangling.txt"}) {
    AtomicFile file(name);
    put(file, name);
    file.commit();
    CHECK(fs::is_symlink(name));
  }
  CHECK(contents("data/private.txt") == "link.txt");
  CHECK(contents("data/future.txt") == "dangling.txt");
  CHECK(fs::status("data/private.txt").permissions() == owner);
}

TEST_CASE("an atomic file may have the longest name that the system allows") {
  const Scratch scratch;
  const std::string name = std::string(251, 'n') + ".npy";
  AtomicFile(name).commit();
  CHECK(scratch.names() == Names{name});
}

TEST_CASE("a path that cannot name a file is refused") {
  const Scratch scratch;
  fs::create_directory("folder");
  REQUIRE(mkfifo("pipe", 0600) == 0);
  fs::create_symlink("loop", "loop");
  const auto opening = [](const std::string& path) {
    return refusal([&] { const AtomicFile file(path); });
  };
  CHECK(opening("missing/out.npy") == "cannot write missing/out.npy: its folder does not exist");
  CHECK(opening("folder") == Contains("not a regular file"));
  CHECK(opening("pipe") == Contains("not a regular file"));
  CHECK(opening("folder/") == Contains("not the name of a file"));
  CHECK(opening("") == Contains("not the name of a file"));
  CHECK(opening("loop") == Contains("cannot write loop"));
  CHECK(opening(std::string(300, 'n')) == Contains("too long"));
  CHECK(scratch.names() == Names{"folder", "loop", "pipe"});
}

TEST_CASE("unfinished files can be discarded, and finished ones stay") {
  const Scratch scratch;
  // More than can be unfinished at once.
  for (int i = 0; i < 100; ++i) const AtomicFile abandoned("abandoned");
  AtomicFile("done").commit();
  AtomicFile first("first");
  const AtomicFile second("second");
  CHECK(scratch.names().size() == 3);
  io::discard_unfinished_files();
  CHECK(scratch.names() == Names{"done"});
  CHECK(refusal([&] { first.commit(); }, ErrorKind::io) == Contains("cannot write first"));
}

}  // namespace
}  // namespace billow::test
