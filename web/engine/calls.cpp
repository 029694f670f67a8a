#include "calls.hpp"

#include <cmath>
#include <cstddef>
#include <exception>
#include <limits>

#include "billow/error.hpp"
#include "world/values.hpp"

BILLOW_IMPORT(take_text) void take_text(const char* text, std::size_t bytes);
BILLOW_IMPORT(take_number) void take_number(double number);
BILLOW_IMPORT(take_list) void take_list(const double* numbers, std::size_t count);
BILLOW_IMPORT(take_mesh)
void take_mesh(const float* positions, std::size_t coordinates, const std::uint32_t* triangles,
               std::size_t indices, const float* extra, std::size_t extras);
// The message is the text given last.
BILLOW_IMPORT(take_error) void take_error(int kind, const char* key, std::size_t key_bytes);

namespace billow::web {
namespace {

void report(ErrorKind kind, std::string_view message, std::string_view key = {}) {
  give_text(message);
  take_error(static_cast<int>(kind), key.data(), key.size());
}

}  // namespace

void report_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    report(error.kind(), error.what(), error.key());
  } catch (const std::exception&) {
    // The others come from allocations: bad_alloc, or length_error beyond 32 bits.
    report(ErrorKind::out_of_memory, "it does not fit in WebAssembly's 2 GB of memory");
  }
}

void give_text(std::string_view text) {
  take_text(text.data(), text.size());
}

void give_number(double number) {
  take_number(number);
}

void give_list(std::span<const double> numbers) {
  take_list(numbers.data(), numbers.size());
}

void give_mesh(std::span<const float> positions, std::span<const std::uint32_t> triangles,
               std::span<const float> extra) {
  take_mesh(positions.data(), positions.size(), triangles.data(), triangles.size(), extra.data(),
            extra.size());
}

int whole(std::string_view key, double number) {
  constexpr int most = std::numeric_limits<int>::max();
  // NaN fails the last test.
  if (number < 0 || number > most || number != std::floor(number)) {
    world::reject(key, "must be a whole number from 0 to " + world::format_number(most) + ", not " +
                           world::format_number(number));
  }
  return static_cast<int>(number);
}

BILLOW_EXPORT(allocate_words) int allocate_words(double count) {
  return guarded([&] { return new std::uint32_t[whole("count", count)]; });
}

BILLOW_EXPORT(free_words) void free_words(const std::uint32_t* words) {
  delete[] words;
}

}  // namespace billow::web
