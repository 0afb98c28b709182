// Reads a job, or an interface file, against the bundles, arrays and images in the current folder.
#include <algorithm>
#include <tuple>

#include "cli/console/failure.hpp"
#include "halyard/compiler.hpp"
#include "job/file/interface_file.hpp"
#include "job/file/reader.hpp"
#include "job/input/failure.hpp"
#include "target.hpp"

namespace halyard::fuzz {
namespace {

bool could_name_another_folder(const jobs::Node& node) {
  if (node.is_list()) return std::ranges::any_of(node.items(), could_name_another_folder);
  if (node.is_object()) return std::ranges::any_of(node.members(), could_name_another_folder);
  return node.is_string() && node.string().find_first_of("/\\") != std::string::npos;
}

void pack_interfaces(std::string_view text) {
  write_file("input.json", text);
  compiler::PackDesc desc;
  jobs::add_source(desc, "input.json");
  std::ignore = compiler::pack(desc);
}

}  // namespace
}  // namespace halyard::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halyard;
  try {
    const auto root = jobs::Node::parse({"job.json", std::as_bytes(std::span(data, size))});
    if (fuzz::could_name_another_folder(*root)) return -1;
    if (root->find("entry_points") != nullptr) {
      fuzz::pack_interfaces(fuzz::as_text(data, size));
    } else {
      std::ignore = jobs::JobReader("job.json", {}).read(*root);
    }
  } catch (const jobs::Failure& failure) {
    fuzz::require(cli::exit_code_for(failure.error().code) == cli::ExitCode::bad_input,
                  failure.what());
  }
  return 0;
}
