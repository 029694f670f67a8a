#include <csignal>
#include <exception>
#include <new>

#include "billow/error.hpp"
#include "billow/io/atomic_file.hpp"
#include "commands.hpp"
#include "console.hpp"

namespace {

constexpr int failed = 1;
constexpr int bad_input = 2;

// Ends the program from the handler, because one frame of a large scene can take a long time. Dying
// of the signal itself tells a shell's loop to stop too.
extern "C" void stop(int signal) {
  billow::io::discard_unfinished_files();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, SIG_IGN) != SIG_IGN) static_cast<void>(std::signal(signal, stop));
  }
  // A write past the limit on file size then fails as on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

}  // namespace

int main(int argc, char** argv) {
  using billow::ErrorKind;
  using billow::app::print_message;
  handle_signals();
  try {
    billow::app::parse_arguments(argc, argv)();
    return 0;
  } catch (const billow::Error& error) {
    print_message(error.what());
    const ErrorKind kind = error.kind();
    return kind == ErrorKind::bad_input || kind == ErrorKind::out_of_memory ? bad_input : failed;
  } catch (const std::bad_alloc&) {
    print_message("the scene does not fit in memory");
    return bad_input;
  } catch (const std::exception& error) {
    print_message(error.what());
    return failed;
  }
}
