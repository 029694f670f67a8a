// How calls cross between JavaScript and C++. The other side of each is typed in src/wasm.ts.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#define BILLOW_EXPORT(name) extern "C" __attribute__((export_name(#name), visibility("default")))
#define BILLOW_IMPORT(name) extern "C" __attribute__((import_module("billow"), import_name(#name)))

namespace billow::web {

// Hands the exception that is being handled to JavaScript, which throws it once the call is over.
void report_current_exception() noexcept;

// Each sets the value that JavaScript reads after the call.
void give_text(std::string_view text);
void give_number(double number);
void give_list(std::span<const double> numbers);
// `extra` arrives as the mesh's `uvs`.
void give_mesh(std::span<const float> positions, std::span<const std::uint32_t> triangles,
               std::span<const float> extra);

// JavaScript's numbers are doubles. Taking them as such lets a fraction or NaN be refused by name.
int whole(std::string_view key, double number);

// The action's result as a number or an address, 0 if it has none, and -1 if it threw.
template <class Action>
std::int32_t guarded(Action action) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(action())>) {
      action();
      return 0;
    } else if constexpr (std::is_pointer_v<decltype(action())>) {
      return reinterpret_cast<std::intptr_t>(action());
    } else {
      return static_cast<std::int32_t>(action());
    }
  } catch (...) {
    report_current_exception();
    return -1;
  }
}

}  // namespace billow::web
