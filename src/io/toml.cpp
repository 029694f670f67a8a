// TOML text to a draft. No other file includes toml++, which is slow to compile.

// toml++ 3.3 asserts things that malformed text breaks, just before it reports that text as an
// error. With NDEBUG they would become assumptions for the optimizer.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_MAX_NESTED_VALUES 16
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "billow/io/scene.hpp"
#include "draft.hpp"

namespace billow::io {
namespace {

constexpr int max_dots = 200;

std::string place_of(const std::string& name, std::size_t line) {
  return name + ':' + std::to_string(line);
}

// toml++ recurses once for each part of a dotted key, without a limit. A key lies on one line, and
// of its dots only the last can look like the decimal point of a list's item.
void limit_dotted_keys(std::string_view text, const std::string& name) {
  std::size_t line = 1;
  int dots = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') {
      ++line;
      dots = 0;
    } else if (text[i] == '.') {
      const std::size_t end = text.find_first_not_of("0123456789_eE+- \t", i + 1);
      const bool in_list = end < text.size() && (text[end] == ',' || text[end] == ']');
      if (!in_list && ++dots > max_dots) {
        refuse(place_of(name, line), "keys are nested too deeply: the line has more than " +
                                         std::to_string(max_dots) + " dots");
      }
    }
  }
}

double number_of(const toml::node& node) {
  return node.is_integer() ? static_cast<double>(node.as_integer()->get())
                           : node.as_floating_point()->get();
}

Entry entry_of(const std::string& key, const toml::node& node, const std::string& place) {
  Entry entry{key, {}, place};
  if (node.is_number()) {
    entry.value = number_of(node);
  } else if (node.is_boolean()) {
    entry.value = node.as_boolean()->get();
  } else if (node.is_string()) {
    entry.value = node.as_string()->get();
  } else if (const toml::array* list = node.as_array()) {
    auto& numbers = entry.value.emplace<std::vector<double>>();
    for (const toml::node& item : *list) {
      if (item.is_number()) {
        numbers.push_back(number_of(item));
      } else {
        entry.unusable = "a list that holds anything but numbers";
      }
    }
  } else {
    entry.unusable = node.is_table() ? "a table" : "a date or a time";
  }
  return entry;
}

// toml++ sorts keys by name; a reader expects the first mistake in the file to be the one reported.
auto in_file_order(const toml::table& table) {
  std::vector<std::pair<const toml::key*, const toml::node*>> items;
  for (const auto& [key, node] : table) items.emplace_back(&key, &node);
  std::ranges::sort(items, {}, [](const auto& item) { return item.first->source().begin; });
  return items;
}

// Adds the table's keys, and those of the tables in it, each after `prefix`.
void flatten(const toml::table& table, const std::string& prefix, const std::string& name,
             std::vector<Entry>& entries) {
  for (const auto& [key, node] : in_file_order(table)) {
    // No real key is so long, and each key below this one repeats it.
    const std::string path = (prefix + std::string(key->str())).substr(0, 200);
    const toml::table* inner = node->as_table();
    if (inner != nullptr && !inner->empty()) {
      flatten(*inner, path + '.', name, entries);
    } else {
      entries.push_back(entry_of(path, *node, place_of(name, key->source().begin.line)));
    }
  }
}

toml::table parse_table(std::string_view text, const std::string& name) {
  limit_dotted_keys(text, name);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    // The parser's message does not name the key, so the line is shown.
    const std::size_t number = std::max<std::size_t>(error.source().begin.line, 1);
    std::istringstream lines{std::string(text)};
    std::string line;
    for (std::size_t i = 0; i < number; ++i) std::getline(lines, line);
    line.erase(0, line.find_first_not_of(" \t"));
    line.erase(std::ranges::find_if(line, [](unsigned char byte) { return byte < ' '; }),
               line.end());
    refuse(place_of(name, number),
           "not valid TOML at `" + line.substr(0, 60) + "`: " + std::string(error.description()));
  }
}

}  // namespace

Draft parse_draft(std::string_view text, const std::string& name) {
  const toml::table root = parse_table(text, name);
  const auto place = [&](const auto& item) { return place_of(name, item.source().begin.line); };

  Draft draft;
  std::vector<std::pair<const toml::node*, const BodyDef*>> tables;
  for (const auto& [key, node] : in_file_order(root)) {
    const BodyDef* kind = find_kind(key->str());
    if (kind == nullptr) {
      draft.entries.push_back(entry_of(std::string(key->str()), *node, place(*key)));
    } else if (const toml::array* list = node->as_array()) {
      for (const toml::node& item : *list) tables.emplace_back(&item, kind);
    } else {
      tables.emplace_back(node, kind);
    }
  }
  std::ranges::sort(tables, {}, [](const auto& item) { return item.first->source().begin; });

  for (const auto& [node, kind] : tables) {
    const std::string_view kind_key = kind_name(*kind);
    if (!node->is_table()) {
      refuse(place(*node),
             std::string(kind_key) + " must be a table, under [[" + std::string(kind_key) + "]]",
             kind_key);
    }
    if (draft.bodies.size() == max_bodies) {
      refuse(place(*node), "a scene may have at most " + std::to_string(max_bodies) + " bodies");
    }
    draft.bodies.push_back({kind, place(*node), {}});
    flatten(*node->as_table(), "", name, draft.bodies.back().entries);
  }
  return draft;
}

std::vector<Entry> parse_entries(const std::string& key, std::string_view text,
                                 const std::string& place) {
  toml::table table;
  try {
    table = parse_table("value = " + std::string(text), place);
  } catch (const Error&) {
    return {};
  }
  if (table.size() != 1) return {};
  const toml::node& node = table.at("value");
  const toml::table* inner = node.as_table();
  if (inner == nullptr || inner->empty()) return {entry_of(key, node, place)};
  std::vector<Entry> entries;
  flatten(*inner, key + '.', place, entries);
  for (Entry& entry : entries) entry.place = place;
  return entries;
}

std::string toml_string(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace billow::io
