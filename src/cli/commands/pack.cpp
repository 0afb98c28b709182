#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>
#include <sstream>

#include "cli/commands/commands.hpp"
#include "cli/console/failure.hpp"
#include "cli/files/output_files.hpp"
#include "cli/shaders/depfile.hpp"
#include "cli/shaders/embedding.hpp"
#include "cli/shaders/warnings.hpp"
#include "halyard/compiler.hpp"
#include "halyard/names.hpp"
#include "job/file/interface_file.hpp"
#include "job/input/spelling.hpp"

namespace halyard::cli {
namespace {

namespace fs = std::filesystem;

/// Splits NAME=VALUE. Without an equals sign, the value is `otherwise`.
std::pair<std::string, std::string> split(const std::string& text, const char* otherwise = "") {
  const std::size_t equals = text.find('=');
  return {text.substr(0, equals),
          equals == std::string::npos ? otherwise : text.substr(equals + 1)};
}

compiler::Override parse_override(const std::string& text) {
  const auto [name, value] = split(text);
  if (value == "true" || value == "false") return {name, value == "true" ? 1.0 : 0.0};
  double number = 0;
  const char* const last = value.data() + value.size();
  const auto [end, error] = std::from_chars(value.data(), last, number);
  if (error != std::errc{} || end != last || !std::isfinite(number)) {
    throw bad_input("expected NAME=VALUE, with a decimal number, true or false")
        .at("--override " + text);
  }
  return {name, number};
}

/// From NAME[:STAGE][,OVERRIDE=VALUE]...
compiler::EntryRequest parse_entry(const std::string& text) {
  std::istringstream list(text);
  compiler::EntryRequest request;
  std::getline(list, request.name, ',');
  if (const std::size_t colon = request.name.find(':'); colon != std::string::npos) {
    const std::string stage = request.name.substr(colon + 1);
    request.name.resize(colon);
    request.stage = from_string<Stage>(stage);
    if (!request.stage)
      throw bad_input(unknown_name("stage", stage, kNamesOf<Stage>)).at("--entry " + text);
  }
  for (std::string each; std::getline(list, each, ',');)
    request.overrides.push_back(parse_override(each));
  return request;
}

void choose_entry_points(const std::vector<std::string>& entries,
                         std::vector<compiler::Source>& sources) {
  if (entries.empty()) return;
  const auto has_choice = [](const compiler::Source& source) {
    using enum compiler::Language;
    const compiler::Language language = compiler::language_of(source.path);
    return language == wgsl || language == hlsl || language == slang;
  };
  if (std::ranges::count_if(sources, has_choice) != 1) {
    throw bad_input("--entry needs exactly one WGSL, HLSL or Slang source");
  }
  compiler::Source& source = *std::ranges::find_if(sources, has_choice);
  for (const std::string& entry : entries) source.entry_points.push_back(parse_entry(entry));
}

/// Adds the interface file, if there is one, to `inputs`.
compiler::Payload parse_payload(const std::string& file, const std::string& settings,
                                std::vector<fs::path>& inputs) {
  constexpr std::array<std::string_view, 5> kKeys{"format", "entry", "symbol", "needs",
                                                  "interface"};
  const auto refusal = [&](const std::string& cause) {
    return bad_input(cause).at("--payload " + file);
  };
  compiler::Payload payload{.source = {.path = file}};
  fs::path interface;
  std::set<std::string> given;
  std::istringstream list(settings);
  for (std::string setting; std::getline(list, setting, ',');) {
    const auto [key, value] = split(setting);
    if (value.empty()) throw refusal("expected KEY=VALUE, found \"" + setting + '"');
    if (key != "needs" && !given.insert(key).second) throw refusal(key + " is given twice");
    if (key == "format") {
      payload.format = value;
    } else if (key == "entry") {
      payload.entry = value;
    } else if (key == "symbol") {
      payload.symbol = value;
    } else if (key == "needs") {
      payload.capabilities.push_back(value);
    } else if (key == "interface") {
      interface = value;
    } else {
      throw refusal(unknown_name("key", key, kKeys));
    }
  }
  if (!interface.empty()) {
    payload.entry_point = read_interface(interface, payload.entry);
    inputs.push_back(interface);
  }
  return payload;
}

compiler::PackDesc to_desc(const PackOptions& options, std::vector<fs::path>& inputs) {
  compiler::PackDesc desc{.include_directories = {options.include_directories.begin(),
                                                  options.include_directories.end()},
                          .wgsl = {.bounds_checks = !options.no_bounds_checks,
                                   .zero_workgroup_memory = !options.no_workgroup_zeroing},
                          .cache_directory = options.cache.folders().sources,
                          .cpu = {options.cxx_flags, options.link_flags},
                          .cuda = {options.cuda_architectures, options.nvcc_flags},
                          .glsl_es = options.glsl_es};
  for (const std::string& source : options.sources) {
    add_source(desc, source);
    if (is_interface_file(source)) inputs.emplace_back(source);
  }
  choose_entry_points(options.entries, desc.sources);
  for (const std::string& define : options.defines) {
    const auto [name, value] = split(define, "1");
    desc.defines.push_back({name, value});
  }
  for (const std::string& each : options.overrides) {
    desc.wgsl.overrides.push_back(parse_override(each));
  }
  for (const auto& [file, settings] : options.payloads) {
    desc.payloads.push_back(parse_payload(file, settings, inputs));
  }
  desc.timed_variants = !options.no_timed_variants;
  return desc;
}

/// Whether the output is a bundle among the sources, and gets all of its old contents back with
/// more added. That is how a bundle gains another processor's code.
bool is_added_to(const fs::path& input, const PackOptions& options) {
  std::error_code ignored;
  return compiler::language_of(input) == compiler::Language::bundle &&
         fs::equivalent(input, options.output, ignored) && !options.embed &&
         !options.no_timed_variants && options.sources.size() + options.payloads.size() > 1 &&
         std::ranges::count(options.sources, input.string()) != 0;
}

}  // namespace

void pack(const PackOptions& options) {
  if (options.embed && !is_qualified_name(*options.embed)) {
    throw bad_input("--embed: expected a C++ name such as app::shaders, found \"" + *options.embed +
                    '"');
  }
  OutputFiles files;
  files.reserve(options.output);
  if (!options.depfile.empty()) files.reserve(options.depfile);

  const auto protect = [&](const fs::path& input) {
    if (!is_added_to(input, options)) files.protect(input);
  };
  std::ranges::for_each(options.sources, protect);
  for (const auto& [file, settings] : options.payloads) files.protect(file);

  std::vector<fs::path> inputs;
  const compiler::Packed packed = must(compiler::pack(to_desc(options, inputs)));
  print_warnings(packed.warnings, packed.cache_error);
  inputs.insert(inputs.begin(), packed.dependencies.begin(), packed.dependencies.end());
  std::ranges::for_each(inputs, protect);

  if (options.embed) {
    files.write(options.output, {bytes_of(embedding_source(*options.embed, packed.bytes))});
  } else {
    files.write(options.output, {packed.bytes});
  }
  if (!options.depfile.empty()) {
    files.write(options.depfile, {bytes_of(make_rule(options.output, inputs))});
  }
  files.commit();
}

}  // namespace halyard::cli
