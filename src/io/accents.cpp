#include "accents.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace billow::io {
namespace {

std::string in_form(std::string_view text, utf8proc_option_t form) {
  // Ordering a run of accents takes the square of its length, and no name or path is this long.
  if (text.size() > 4096) return std::string(text);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             std::ssize(text), &bytes, form);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, [](void* held) { std::free(held); });
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace

std::string composed(std::string_view text) {
  return in_form(text, UTF8PROC_COMPOSE);
}

std::string decomposed(std::string_view text) {
  return in_form(text, UTF8PROC_DECOMPOSE);
}

}  // namespace billow::io
