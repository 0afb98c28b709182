#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/console/terminal.hpp"
#include "cli/files/output_files.hpp"
#include "cli/session/job_inputs.hpp"
#include "cli/session/with_device.hpp"
#include "cli/shaders/warnings.hpp"
#include "halyard/names.hpp"
#include "halyard/profile_report.hpp"
#include "job/file/job_file.hpp"
#include "job/loading/loaded_job.hpp"

namespace halyard::cli {
namespace {

using Hazard = Explanation::Hazard;
using Row = std::vector<std::string>;

constexpr std::array kDescriptors{"storage", "uniform",          "texture",
                                  "sampler", "combined texture", "storage texture"};
constexpr std::array kVariations{"fixed", "slot", "varying offset", "varying"};

/// What the later command does, and what the earlier did.
constexpr auto kHazards = std::to_array<std::pair<const char*, const char*>>(
    {{"reads", "wrote"}, {"overwrites", "read"}, {"overwrites", "wrote"}});

constexpr auto kCounts = std::to_array<std::pair<const char*, std::uint64_t Counters::*>>({
    {"barriers", &Counters::barriers},
    {"pipeline layouts", &Counters::pipeline_layouts},
    {"descriptor sets", &Counters::descriptor_sets},
    {"descriptor writes", &Counters::descriptor_writes},
    {"set binds", &Counters::set_binds},
    {"pipeline binds", &Counters::pipeline_binds},
    {"push updates", &Counters::push_updates},
    {"state updates", &Counters::state_updates},
    {"transitions", &Counters::transitions},
    {"transient bytes", &Counters::transient_bytes},
});

/// Such as "#3 scale".
std::string title_of(const JobFile& job, std::uint32_t index) {
  const JobCommand& command = job.commands[index];
  std::string name = std::holds_alternative<JobCopy>(command.action) ? "copy" : "fill";
  if (const auto* dispatch = std::get_if<JobDispatch>(&command.action)) {
    name = job.shaders[job.kernels[dispatch->kernel].stage.shader].name;
  } else if (const auto* render = std::get_if<JobRender>(&command.action)) {
    const std::size_t target =
        render->color.empty() ? render->depth.value_or(0) : render->color[0].texture;
    name = "render " + job.textures[target].name;
  }
  return printable(fmt::format("#{} {}", index, command.label.empty() ? name : command.label));
}

/// Empty for a texture.
std::string part_text(std::uint64_t offset, std::uint64_t size) {
  return size == 0 ? "" : fmt::format("bytes {}..{} of ", offset, offset + size);
}

std::string reason_for(const JobFile& job, const Explanation::Dependency& it) {
  const std::string earlier = title_of(job, it.earlier);
  const std::string later = title_of(job, it.later);
  if (it.hazard == Hazard::addresses) {
    return fmt::format("{} or {} uses addresses without saying what it touches", earlier, later);
  }
  const std::string memory = printable(it.memory);
  if (it.hazard == Hazard::reused_memory) {
    return fmt::format("{} of {} takes over memory that {} used", memory, later, earlier);
  }
  const std::string part = part_text(it.offset, it.size);
  if (it.hazard == Hazard::zeroed) {
    return fmt::format("{} uses {}{}, which must be zeroed first", later, part, memory);
  }
  const auto& [does, did] = kHazards[std::to_underlying(it.hazard)];
  return fmt::format("{} {} {}{}, which {} {}", later, does, part, memory, earlier, did);
}

/// The first `left` columns are aligned to the left, and the rest to the right.
std::string table(std::span<const Row> rows, std::size_t left) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at)
      widths[at] = std::max(widths[at], row[at].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      text += at < left ? fmt::format("  {:<{}}", row[at], widths[at])
                        : fmt::format("  {:>{}}", row[at], widths[at]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string levels_text(const JobFile& job, const Explanation& plan) {
  std::string text = "\nLevels\n";
  for (std::size_t index = 0; index < plan.levels.size(); ++index) {
    const auto& [commands, barrier, zeroings] = plan.levels[index];
    if (barrier) text += fmt::format("        barrier: {}\n", reason_for(job, *barrier));
    Row names;
    for (const auto& [command, memory, offset, size] : zeroings) {
      names.push_back(fmt::format("zero {}{}", part_text(offset, size), printable(memory)));
    }
    for (const std::uint32_t command : commands) names.push_back(title_of(job, command));
    text += fmt::format("  {:>4}  {}\n", index, fmt::join(names, ", "));
  }
  return text;
}

std::string places_text(const Explanation& plan) {
  if (plan.places.empty()) return "";
  std::vector<Row> rows{
      {"pipeline", "binding", "given", "descriptor", "uses", "layout", "set", "place"}};
  for (const Explanation::Place& it : plan.places) {
    rows.push_back({printable(it.kernel), printable(fmt::format("{} {}", it.index, it.name)),
                    kVariations[std::to_underlying(it.variation)],
                    fmt::format("{}{}", it.dynamic ? "dynamic " : "",
                                kDescriptors[std::to_underlying(it.kind)]),
                    std::to_string(it.dispatches), std::to_string(it.layout),
                    std::to_string(it.set), std::to_string(it.binding)});
  }
  return fmt::format("\nBindings ({})\n{}", to_string(plan.layouts), table(rows, 4));
}

std::string slots_text(const Explanation& plan) {
  std::vector<Row> rows;
  rows.reserve(plan.used_slots.size());
  for (const auto& [label, rebindable] : plan.used_slots) {
    rows.push_back({printable(label), rebindable ? "rebound in place" : "recorded again"});
  }
  return rows.empty() ? "" : "\nInputs and outputs, when given new memory\n" + table(rows, 2);
}

std::string counts_text(const Explanation& plan) {
  std::vector<Row> rows{{"", "as written", "canonical", "chosen"}};
  for (const auto& [name, count] : kCounts) {
    rows.push_back({name, std::to_string(plan.as_written.*count),
                    std::to_string(plan.canonical.*count), std::to_string(plan.chosen.*count)});
  }
  return "\nCounts\n" + table(rows, 1);
}

/// As a string of Graphviz's that it shows as it is: it reads escapes and HTML entities in labels.
std::string quoted_for_dot(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
    if (c == '&') quoted += "amp;";
  }
  return quoted + '"';
}

void write_dot(std::ostream& out, const JobFile& job, const Explanation& plan) {
  out << "digraph plan {\n  node [shape=box];\n";
  for (const Explanation::Level& level : plan.levels) {
    out << "  {\n    rank=same;\n";
    for (const std::uint32_t command : level.commands) {
      out << "    c" << command << " [label=" << quoted_for_dot(title_of(job, command)) << "];\n";
    }
    out << "  }\n";
  }
  for (const Explanation::Dependency& it : plan.dependencies) {
    out << "  c" << it.earlier << " -> c" << it.later
        << " [label=" << quoted_for_dot(printable(it.memory))
        << ", tooltip=" << quoted_for_dot(reason_for(job, it))
        << (it.hazard == Hazard::read_after_write ? "" : ", style=dashed") << "];\n";
  }
  out << "}\n";
}

}  // namespace

void plan(const PlanOptions& options) {
  const CacheFolders cache = options.cache.folders();
  const JobFile job = read_job(InputFile(options.job), cache.sources);
  OutputFiles files;
  protect_inputs(job, options.device, files);
  if (!options.dot.empty()) files.reserve(options.dot);

  std::string text;
  with_device(options.device, {}, [&](const Device& device) {
    LoadedJob blank = load_blank(job, device);
    print_warnings(blank.shaders);
    protect_inputs(blank.shaders, files);
    const Explanation plan = explain_job(job, device, options.layouts, std::move(blank));
    const Counters& counts = plan.chosen;
    text =
        fmt::format("{} on {} ({})\n", options.job, selector_of(device.info()), device.info().name);
    text += fmt::format("dispatches {}, passes {}, draws {}, copies {}, fills {}, levels {}\n",
                        counts.dispatches, counts.passes, counts.draws, counts.copies, counts.fills,
                        plan.levels.size());
    text += levels_text(job, plan) + places_text(plan) + slots_text(plan) + counts_text(plan);
    if (options.dot.empty()) return;
    files.write(options.dot, [&](std::ostream& out) { write_dot(out, job, plan); });
  });
  files.commit();
  say(text);
}

}  // namespace halyard::cli
