// The only file that includes CLI11, which is slow to compile.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <new>
#include <span>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/console/failure.hpp"
#include "cli/console/terminal.hpp"
#include "halyard/names.hpp"
#include "halyard/version.h"
#include "job/input/spelling.hpp"
#include "os/temporary_file.hpp"

namespace halyard::cli {
namespace {

std::string check_not_empty(const std::string& text) {
  return text.empty() ? "the path is empty" : "";
}

/// CLI11's own conversion would take "-1" and "010" for other numbers than they seem.
template <class Number>
void add_number(CLI::App& command, const std::string& name, Number& number, int least,
                const char* help) {
  const auto parse = [name, &number, least](const std::string& text) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number) ||
        number < static_cast<Number>(least)) {
      throw bad_input(name + ": expected a " + (std::integral<Number> ? "whole " : "") +
                      "number of at least " + std::to_string(least) + ", found \"" + text + '"');
    }
  };
  command.add_option_function<std::string>(name, parse, help)
      ->type_name(std::integral<Number> ? "N" : "X");
}

void add_file(CLI::App& command, const char* name, std::string& file, const char* help,
              const char* type) {
  command.add_option(name, file, help)->type_name(type)->check(check_not_empty);
}

template <class Enum>
Enum parse_choice(const std::string& option, const std::string& text) {
  if (const auto value = from_string<Enum>(text)) return *value;
  throw bad_input(option + ": " + unknown_name("value", text, kNamesOf<Enum>));
}

void add_plugin_option(CLI::App& command, std::vector<std::string>& plugins) {
  command.add_option("--plugin", plugins, "Load a plugin, named libhalyard_backend_NAME.so")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->check(CLI::ExistingFile.description(""));
}

void add_device_options(CLI::App& command, DeviceOptions& options) {
  add_plugin_option(command, options.plugins);
  command.add_option("--device", options.name, "A backend or BACKEND:INDEX; the best by default")
      ->type_name("NAME")
      ->envname("HALYARD_DEVICE");
  command.add_option("--disable", options.disable, "Optimisations and capabilities to go without")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->envname("HALYARD_DISABLE");
  command
      .add_option("--transient-budget", options.transient_budget,
                  "Memory that reordering may add to the transients'; 256 by default")
      ->type_name("MIB");
  command.add_flag("--validate", options.validate, "Fail on any error from the validation layer");
}

void add_cache_options(CLI::App& command, CacheOptions& options) {
  CLI::Option* directory =
      command.add_option("--cache", options.directory, "Where compiled shaders persist")
          ->type_name("DIR")
          ->check(check_not_empty);
  command.add_flag("--no-cache", options.disabled, "Neither read nor write a cache")
      ->excludes(directory);
}

void add_pack_options(CLI::App& command, PackOptions& options) {
  const auto add_path = [&](const char* name, auto& value, const char* help, const char* type) {
    return command.add_option(name, value, help)->type_name(type)->check(check_not_empty);
  };
  const auto add_list = [&](const char* name, auto& values, const char* help, const char* type) {
    return command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  add_path("SOURCE", options.sources, "Shaders, C++ and CUDA kernels, bundles and interface files",
           "");
  add_path("-o,--output", options.output, "The bundle to write", "FILE.hyb")->required();
  add_list("-I", options.include_directories, "A folder to search for includes", "DIR");
  add_list("-D", options.defines, "A macro; its value is 1 by default", "NAME[=VALUE]");
  add_list("--override", options.overrides, "Fix a WGSL override", "NAME=VALUE");
  add_list("--entry", options.entries, "Compile only these WGSL, HLSL or Slang entry points",
           "NAME[:STAGE][,OVERRIDE=VALUE]...");
  command.add_flag("--no-timed-variants", options.no_timed_variants,
                   "Leave out the code that profiles overlap");
  command.add_flag("--no-bounds-checks", options.no_bounds_checks, "Leave WGSL indices unchecked");
  command.add_flag("--no-workgroup-zeroing", options.no_workgroup_zeroing,
                   "Leave WGSL workgroup memory uninitialised");
  command.add_flag("--glsl-es", options.glsl_es, "Also derive GLSL ES, by spirv-cross");
  add_list("--cxx-flag", options.cxx_flags, "An argument for the C++ compiler", "FLAG");
  add_list("--link-flag", options.link_flags, "An argument for linking C++ kernels", "FLAG");
  add_list("--cuda-arch", options.cuda_architectures,
           "compute_NN for PTX, sm_NN for a cubin; compute_75 by default", "A,B")
      ->delimiter(',');
  add_list("--nvcc-flag", options.nvcc_flags, "An argument for nvcc", "FLAG");
  add_list("--payload", options.payloads,
           "Add opaque code; the keys are format, entry, symbol, needs and interface",
           "FILE KEY=VALUE,...");
  add_path("--depfile", options.depfile, "Write a Make rule that lists the files read", "FILE");
  command
      .add_option("--embed", options.embed, "Write C++ in which this function returns the bundle")
      ->type_name("NAME");
  add_cache_options(command, options.cache);
}

void add_inspect_options(CLI::App& command, InspectOptions& options) {
  command.add_option("FILE", options.file, "A bundle or a SPIR-V module")
      ->type_name("")
      ->required()
      ->check(check_not_empty);
  command.add_flag("--json", options.json, "Print JSON");
}

void add_job_options(CLI::App& command, std::string& job, Layouts& layouts) {
  command.add_option("JOB", job, "The job file")->type_name("")->required()->check(check_not_empty);
  command
      .add_option_function<std::string>(
          "--layouts",
          [&](const std::string& text) { layouts = parse_choice<Layouts>("--layouts", text); },
          "planned (the default), canonical or per-signature")
      ->type_name("KIND");
}

void add_plan_options(CLI::App& command, PlanOptions& options) {
  add_job_options(command, options.job, options.layouts);
  add_file(command, "--dot", options.dot, "Write the graph for Graphviz", "FILE.dot");
  add_cache_options(command, options.cache);
  add_device_options(command, options.device);
}

void add_input_option(CLI::App& command, std::vector<std::string>& inputs) {
  command.add_option("--input", inputs, "Replace an input's contents")
      ->type_name("NAME=FILE.npy")
      ->allow_extra_args(false);
}

void add_profile_options(CLI::App& command, ProfileOptions& options) {
  command.add_flag("--profile{overlap}")
      ->description("Print a table of times; takes =overlap, =levels or =isolated")
      ->each([&](const std::string& text) {
        options.mode = parse_choice<ProfileMode>("--profile", text);
      });
  add_file(command, "--trace", options.trace, "Write a Chrome trace, for Perfetto", "FILE.json");
  add_file(command, "--timeline", options.timeline, "Draw what ran when", "FILE.svg");
  command.add_flag("--statistics", options.statistics,
                   "Also print invocations, the driver's figures for code, and memory");
  add_number(command, "--max-zones", options.max_zones, 1, "Keep only the last N timed zones");
}

void add_run_options(CLI::App& command, RunOptions& options) {
  add_job_options(command, options.job, options.layouts);
  add_file(command, "--out", options.out,
           "Write each output there as NAME.npy, and NAME.png if it can be", "DIR");
  add_input_option(command, options.inputs);
  add_number(command, "--repeat", options.repeat, 1, "Submit the job N times; contents carry over");
  add_number(command, "--warm-up", options.warm_up, 0, "Measure none of the first N of those");
  command.add_flag("--time", options.time, "Wait for each submission, and give the median times");
  add_file(command, "--report", options.report, "Write the device and the counters as JSON",
           "FILE.json");
  add_profile_options(command, options.profile);
  add_cache_options(command, options.cache);
  add_device_options(command, options.device);
}

void add_tune_options(CLI::App& command, TuneOptions& options) {
  add_job_options(command, options.job, options.layouts);
  command.add_option("--constant", options.constants, "A constant's name or id, and values to try")
      ->type_name("NAME=A,B,C")
      ->allow_extra_args(false)
      ->required();
  command.add_flag("--scale-groups", options.scale_groups,
                   "Keep each dispatch's invocations as its group size changes");
  add_number(command, "--tolerance", options.tolerance, 0,
             "How far floats may differ, as a part of an output's greatest");
  add_number(command, "--turns", options.turns, 1, "Time each candidate N times");
  command.add_flag("--host-clock", options.host_clock, "Time from submitting to the wait's end");
  add_input_option(command, options.inputs);
  add_file(command, "--report", options.report, "Write the candidates as JSON", "FILE.json");
  add_cache_options(command, options.cache);
  add_device_options(command, options.device);
}

void add_demo_options(CLI::App& command, DemoOptions& options) {
  command.add_option("--shaders", options.shaders, "A bundle with the kernel matvec_int8")
      ->type_name("FILE.hyb")
      ->check(check_not_empty);
  command.add_option("--write-job", options.job_folder, "Write the demo there as a job, and stop")
      ->type_name("DIR")
      ->check(check_not_empty);
  add_device_options(command, options.device);
}

/// Throws for the first word that the innermost command did not take, with a suggestion.
void refuse_leftovers(const CLI::App& app) {
  const std::vector<std::string> leftovers = app.remaining(true);
  if (leftovers.empty()) return;
  const std::string& word = leftovers.front();
  if (std::error_code ignored; word.starts_with('-') && std::filesystem::exists(word, ignored)) {
    throw bad_input("is taken for an option; put -- before it, or ./ in front").at(word);
  }
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();

  std::vector<std::string> names;
  const bool is_option = word.starts_with('-');
  if (is_option) {
    for (const CLI::Option* option : command.get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
  } else {
    for (const CLI::App* other : command.get_subcommands({})) names.push_back(other->get_name());
  }
  const std::vector<std::string_view> known(names.begin(), names.end());
  if (known.empty()) throw bad_input("unexpected argument \"" + word + '"');
  throw bad_input(
      unknown_name(is_option ? "option" : "command", word.substr(0, word.find('=')), known));
}

/// Last first, as CLI11 takes them. It would end the subcommand at a `--` that follows one of
/// pack's sources. Only paths can come after `--`, so they are spelt as no option is instead.
std::vector<std::string> arguments_of(std::span<char* const> words) {
  std::vector<std::string> arguments;
  bool only_paths = false;
  for (const std::string_view word : words) {
    if (word == "--" && !std::exchange(only_paths, true)) continue;
    arguments.emplace_back(only_paths && word.starts_with('-') ? "./" : "").append(word);
  }
  std::ranges::reverse(arguments);
  return arguments;
}

ExitCode run_command_line(std::span<char* const> words) {
  CLI::App app("Packs shaders, and runs compute and render jobs on a GPU through Halyard.",
               "halyard");
  app.set_version_flag("--version", "halyard " HALYARD_VERSION_STRING);
  app.require_subcommand(0, 1);

  DevicesOptions devices_options;
  CLI::App& devices_command =
      *app.add_subcommand("devices", "List the devices with their capabilities and limits")
           ->callback([&] { devices(devices_options); });
  devices_command.add_flag("--json", devices_options.json, "Print JSON");
  add_plugin_option(devices_command, devices_options.plugins);

  RunOptions run_options;
  add_run_options(*app.add_subcommand("run", "Run a job file")->callback([&] { run(run_options); }),
                  run_options);

  TuneOptions tune_options;
  add_tune_options(
      *app.add_subcommand("tune", "Search a job's specialisation constants by time")->callback([&] {
        tune(tune_options);
      }),
      tune_options);

  PlanOptions plan_options;
  add_plan_options(
      *app.add_subcommand("plan", "Explain a job's schedule and binding layout")->callback([&] {
        plan(plan_options);
      }),
      plan_options);

  PackOptions pack_options;
  add_pack_options(*app.add_subcommand("pack", "Compile shaders to a bundle")->callback([&] {
    pack(pack_options);
  }),
                   pack_options);

  InspectOptions inspect_options;
  add_inspect_options(
      *app.add_subcommand("inspect", "Show entry points, bindings and variants")->callback([&] {
        inspect(inspect_options);
      }),
      inspect_options);

  DemoOptions demo_options;
  add_demo_options(
      *app.add_subcommand("demo", "Run and check a chain of int8 mat-vecs")->callback([&] {
        demo(demo_options);
      }),
      demo_options);

  try {
    app.parse(arguments_of(words));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::success;
  } catch (const CLI::ParseError& error) {
    refuse_leftovers(app);
    throw bad_input(std::string(error.what()) + " (see --help)");
  }
  if (!app.get_subcommands().empty()) return ExitCode::success;
  std::fputs(app.help().c_str(), stderr);
  return ExitCode::bad_input;
}

int report(const char* message, ExitCode code) {
  complain(message);
  return static_cast<int>(code);
}

}  // namespace
}  // namespace halyard::cli

int main(int argc, char** argv) {
  using namespace halyard::cli;
  halyard::os::clean_up_when_interrupted();
  try {
    const ExitCode code = run_command_line({argv + std::min(argc, 1), argv + argc});
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) {
      return report("standard output cannot be written", ExitCode::failure);
    }
    return static_cast<int>(code);
  } catch (const Failure& failure) {
    return report(failure.what(), exit_code_for(failure.error().code));
  } catch (const std::bad_alloc&) {
    return report("out of host memory", ExitCode::failure);
  } catch (const std::exception& error) {
    return report(error.what(), ExitCode::failure);
  }
}
