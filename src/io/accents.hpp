// An accented letter is one character or two, by the system that wrote it, and looks the same.
#pragma once

#include <string>
#include <string_view>

namespace billow::io {

// Unicode's NFC and NFD. Text that is not UTF-8 stays as it is.
std::string composed(std::string_view text);
std::string decomposed(std::string_view text);

}  // namespace billow::io
