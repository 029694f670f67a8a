// A scene's keys as they were written, before any is understood. Overrides edit a draft, so the
// file and the command line are checked together, and a value that is replaced is never read.
#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "billow/billow.hpp"

namespace billow::io {

inline constexpr std::string_view empty_table = "a table";

struct Entry {
  std::string key;  // a nested table's keys are joined to its name with a dot
  Value value;
  std::string place;  // "FILE:LINE", or the override
  // What was written, such as "a date", if no Value can hold it.
  std::string_view unusable{};
  bool overridden = false;
  std::vector<std::string> names{};  // of a list of strings, which is otherwise unusable
};

struct DraftBody {
  const BodyDef* defaults;
  std::string place;
  std::vector<Entry> entries;
};

struct Draft {
  std::vector<Entry> entries;
  std::vector<DraftBody> bodies;
};

[[noreturn]] inline void refuse(const std::string& place, const std::string& problem,
                                std::string_view key = {}) {
  throw Error(ErrorKind::bad_input, place + ": " + problem, std::string(key));
}

[[noreturn]] inline void reject(std::string_view key, const std::string& message) {
  throw Error(ErrorKind::bad_input, message, std::string(key));
}

// Puts a place before any Error of `action`.
template <class Action>
void at(const std::string& place, Action action) {
  try {
    action();
  } catch (const Error& error) {
    throw Error(error.kind(), place + ": " + error.what(), error.key());
  }
}

// Blames a key for any Error of `action`.
template <class Action>
void about(std::string_view key, Action action) {
  try {
    action();
  } catch (const Error& error) {
    throw Error(error.kind(), std::string(key) + ": " + error.what(), std::string(key));
  }
}

inline const Value& usable_value(const Entry& entry) {
  if (entry.unusable.empty()) return entry.value;
  reject(entry.key, entry.key + " cannot be " + std::string(entry.unusable));
}

// The start of a user's text, in quotes, for a message.
inline std::string in_quotes(std::string_view text) {
  return '"' + std::string(text.substr(0, 80)) + '"';
}

inline bool is_empty_list(const Entry& entry) {
  return entry.unusable.empty() && entry.value == Value(std::vector<double>());
}

// Null if the body has no key that is written so.
inline Entry* find_entry(DraftBody& body, std::string_view key) {
  const auto found = std::ranges::find(body.entries, key, &Entry::key);
  return found == body.entries.end() ? nullptr : &*found;
}

// A path from the command line starts in the current folder.
inline std::filesystem::path path_of(const Entry& entry, const std::filesystem::path& folder) {
  const auto& name = std::get<std::string>(entry.value);
  return entry.overridden ? std::filesystem::path(name) : folder / name;
}

// The default definition of the kind with this table name, or null.
inline const BodyDef* find_kind(std::string_view name) {
  for (const BodyDef& def : default_definitions()) {
    if (kind_name(def) == name) return &def;
  }
  return nullptr;
}

Draft parse_draft(std::string_view text, const std::string& name);

// The entries of `key = text`, or none if the text is not a TOML value.
std::vector<Entry> parse_entries(const std::string& key, std::string_view text,
                                 const std::string& place);

// The text as a TOML string.
std::string toml_string(const std::string& text);

// A number if the text is one, and otherwise the text.
Value typed_value(const std::string& text);

void apply_override(Draft& draft, const std::string& assignment);

}  // namespace billow::io
