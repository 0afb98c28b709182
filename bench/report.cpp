#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace halyard::bench {
namespace {

using Row = std::vector<std::string>;

/// To three significant digits or so, without an exponent.
std::string rounded(double value) {
  if (value >= 100 || value == 0) return grouped(std::llround(value));
  return fmt::format("{:.{}f}", value, value >= 10 ? 1 : value >= 1 ? 2 : 3);
}

/// Columns from `first_number` to `last_number` are aligned to the right.
std::string table(const Row& header, const std::vector<Row>& rows, std::size_t first_number,
                  std::size_t last_number) {
  if (rows.empty()) return {};
  std::vector<std::size_t> widths;
  Row rule;
  const auto is_number = [&](std::size_t i) { return i >= first_number && i <= last_number; };
  for (std::size_t i = 0; i < header.size(); ++i) {
    std::size_t width = header[i].size();
    for (const Row& row : rows) width = std::max(width, row[i].size());
    widths.push_back(width);
    rule.push_back(std::string(width - 1, '-') + (is_number(i) ? ':' : '-'));
  }

  std::string text = "\n";
  const auto append = [&](const Row& row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += is_number(i) ? fmt::format("| {:>{}} ", row[i], widths[i])
                           : fmt::format("| {:<{}} ", row[i], widths[i]);
    }
    text += "|\n";
  };
  append(header);
  append(rule);
  for (const Row& row : rows) append(row);
  return text;
}

}  // namespace

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

void Report::add(std::string_view workload, const Comparison& times) {
  times_.push_back({std::string(workload), rounded(times.halyard.host), rounded(times.raw.host),
                    rounded(times.wgpu.host), rounded(times.halyard.wall), rounded(times.raw.wall),
                    rounded(times.wgpu.wall)});
}

void Report::add(std::string_view program, const StartupTiming& times) {
  startups_.push_back({std::string(program), rounded(times.loading), rounded(times.opening),
                       rounded(times.building), rounded(times.running), rounded(times.first_result),
                       rounded(times.closing)});
}

void Report::add(std::string_view workload, const std::vector<Figure>& figures) {
  for (const auto& [name, value, unit, target] : figures) {
    // A workload is named in its first row only.
    Row row{std::string(std::exchange(workload, {})), std::string(name),
            rounded(value).append(unit), "", ""};
    if (target) {
      const bool upper = target->bound == Target::Bound::at_most;
      row[3] = fmt::format("at {} {:.3g}{}", upper ? "most" : "least", target->value, unit);
      row[4] = (upper ? value <= target->value : value >= target->value) ? "met" : "MISSED";
    }
    figures_.push_back(std::move(row));
  }
}

std::string Report::to_markdown() const {
  return table({"Medians, us", "Halyard host", "raw host", "wgpu host", "Halyard wall", "raw wall",
                "wgpu wall"},
               times_, 1, 6) +
         table({"Medians, ms", "loading", "opening", "building", "running", "first result",
                "closing"},
               startups_, 1, 6) +
         table({"Workload", "Figure", "Measured", "Target", "Result"}, figures_, 2, 2);
}

}  // namespace halyard::bench
