#include <algorithm>
#include <array>
#include <map>

#include "failure.hpp"
#include "names.hpp"
#include "zones.hpp"

namespace halyard::profile {
namespace {

using Cells = std::vector<std::string>;

std::string label_cell(std::string_view label) {
  return label.empty() ? "-" : shortened(printable(label), 48);
}

/// `rows` starts with the headings. Its first `text_columns` are set to the left, and the rest to
/// the right.
void write_section(Writer& write, std::span<const Cells> rows, std::size_t text_columns,
                   std::size_t left_out) {
  if (rows.size() == 1 && left_out == 0) return;
  std::vector<std::size_t> widths(rows[0].size());
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], length_of(row[i]));
  }
  write('\n');
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - length_of(row[i]), ' ');
      write(i == 0 ? "" : "  ", i < text_columns ? row[i] + gap : gap + row[i]);
    }
    write('\n');
  }
  if (left_out > 0) write("and ", left_out, " more\n");
}

enum class Section : std::uint8_t { device, scope, host };

Section section_of(const LabelSummary& row) {
  if (row.on_host) return Section::host;
  return row.kind == ZoneKind::scope ? Section::scope : Section::device;
}

void write_times(Writer& write, const ProfileSummary& summary, Section section,
                 std::string_view heading, std::size_t max_rows) {
  std::vector<Cells> rows{{std::string(heading), "kind", "count", "median", "p95", "total"}};
  if (section == Section::device)
    rows[0].insert(rows[0].end(), {"share", "groups", "bytes", "GB/s"});
  std::size_t left_out = 0;
  for (const LabelSummary& row : summary.labels) {
    if (section_of(row) != section) continue;
    if (rows.size() > max_rows) {
      ++left_out;
      continue;
    }
    rows.push_back({label_cell(row.label), std::string(to_string(row.kind)), concat(row.count),
                    time_text(row.median), time_text(row.p95), time_text(row.total)});
    if (section != Section::device) continue;
    const auto mean = [&](std::uint64_t total) {
      return total == 0 ? "-" : concat(total / row.count);
    };
    const double rate =
        static_cast<double>(row.bytes) / static_cast<double>(std::max<std::int64_t>(row.total, 1));
    rows.back().insert(
        rows.back().end(),
        {concat(Decimal{100 * row.share, 1}, '%'), mean(row.groups), mean(row.bytes),
         row.bytes == 0 || row.total == 0 ? "-" : concat(Decimal{rate, rate < 10 ? 2 : 0})});
  }
  write_section(write, rows, 2, left_out);
}

void write_idle(Writer& write, const ProfileSummary& summary) {
  const IdleTime& idle = summary.idle;
  std::vector<Cells> rows{{"idle", "total", "of the span"}};
  for (const auto& [cause, time] : {std::pair("barriers and launches", idle.within_submissions),
                                    {"waiting for the host to submit", idle.waiting_for_host},
                                    {"starting a submission", idle.between_submissions}}) {
    if (time == 0) continue;
    const double share = static_cast<double>(time) / static_cast<double>(summary.span);
    rows.push_back({cause, time_text(time), concat(Decimal{100 * share, 1}, '%')});
  }
  write_section(write, rows, 1, 0);
}

void write_statistics(Writer& write, const Profile& profile, std::size_t max_rows) {
  std::map<std::uint32_t, std::array<std::uint64_t, 6>> sums;
  for (const PipelineStatistics& it : profile.statistics) {
    const std::array<std::uint64_t, 6> counts{1,
                                              it.vertices,
                                              it.primitives,
                                              it.vertex_invocations,
                                              it.fragment_invocations,
                                              it.compute_invocations};
    auto& sum = sums[it.label];
    std::ranges::transform(sum, counts, sum.begin(), std::plus{});
  }
  std::vector<Cells> rows{{"counted", "runs", "vertices", "primitives", "vertex invocations",
                           "fragment invocations", "compute invocations"}};
  for (const auto& [label, sum] : sums) {
    if (rows.size() > max_rows) break;
    rows.push_back({label_cell(profile.labels[label])});
    for (const std::uint64_t count : sum) rows.back().push_back(concat(count));
  }
  write_section(write, rows, 1, sums.size() + 1 - rows.size());
}

Result<> write_summary(std::ostream& out, const Profile& profile, const ProfileSummary& summary,
                       const TableDesc& desc) {
  Writer write(out);
  write(headline_of(profile, summary), '\n');
  for (const std::string& note : profile.notes) write("note: ", printable(note), '\n');
  if (profile.dropped > 0) write("note: ", counted(profile.dropped, "zone"), " dropped\n");
  write_times(write, summary, Section::device, "device", desc.max_rows);
  write_idle(write, summary);
  write_times(write, summary, Section::scope, "scope", desc.max_rows);
  write_times(write, summary, Section::host, "host", desc.max_rows);
  write_statistics(write, profile, desc.max_rows);
  return write.finish();
}

}  // namespace
}  // namespace halyard::profile

halyard::Result<> halyard::write_table(std::ostream& out, const Profile& profile,
                                       const TableDesc& desc) {
  return profile::guarded([&]() -> Result<> {
    const auto summary = summarize(profile);
    if (!summary) return std::unexpected(summary.error());
    return profile::write_summary(out, profile, *summary, desc);
  });
}
