#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sampling.hpp"

namespace halyard::bench {

/// One workload's medians on each runner.
struct Comparison {
  Timing halyard{};
  Timing raw{};
  Timing wgpu{};
};

/// Where a program's time goes, in milliseconds.
struct StartupTiming {
  double loading = 0;  ///< From the spawn to `main`.
  double opening = 0;
  double building = 0;
  double running = 0;
  double first_result = 0;  ///< From the spawn, so all of the above.
  double closing = 0;       ///< From then until the process has gone, with its caches saved.
};

struct Target {
  enum class Bound : std::uint8_t { at_most, at_least };

  Bound bound{};
  double value = 0;
};

constexpr Target at_most(double value) { return {Target::Bound::at_most, value}; }
constexpr Target at_least(double value) { return {Target::Bound::at_least, value}; }

struct Figure {
  std::string_view name{};
  double value = 0;
  std::string_view unit{};  ///< As it follows the number: "x", " us".
  std::optional<Target> target{};
};

/// What was measured, for Markdown tables.
class Report {
 public:
  void add(std::string_view workload, const Comparison& times);
  void add(std::string_view program, const StartupTiming& times);
  void add(std::string_view workload, const std::vector<Figure>& figures);

  std::string to_markdown() const;

 private:
  using Row = std::vector<std::string>;

  std::vector<Row> times_;
  std::vector<Row> startups_;
  std::vector<Row> figures_;
};

/// With thousands separated: "100,000".
std::string grouped(std::uint64_t number);

}  // namespace halyard::bench
