#include <CLI/CLI.hpp>
#include <algorithm>
#include <format>
#include <iostream>

#include "harness.hpp"

int main(int argc, char** argv) try {
  using namespace billow::bench;
  std::ranges::sort(suites(), {}, [](const Suite* suite) { return std::string_view(suite->name); });
  std::vector<std::string> known;
  std::string listing = "Suites:\n";
  for (const Suite* suite : suites()) {
    known.emplace_back(suite->name);
    listing += std::format("  {:20}{}\n", suite->name, suite->about);
  }

  CLI::App app("Times Billow beside its baselines. Times are milliseconds a frame.");
  std::vector<std::string> chosen;
  app.add_option("suites", chosen, "What to run; by default the suites that have targets")
      ->check(CLI::IsMember(known).description(""));
  app.add_flag_callback("--software", allow_software_gpu,
                        "Accept a software adapter, to debug a suite; its times mean nothing");
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(listing);
  CLI11_PARSE(app, argc, argv);

  for (const Suite* suite : suites()) {
    const bool named = std::ranges::find(chosen, suite->name) != chosen.end();
    if (named || (chosen.empty() && suite->runs == Runs::by_default)) suite->run();
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "billow-bench: " << error.what() << '\n';
  return 1;
}
