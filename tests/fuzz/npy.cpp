// Reads a .npy file, and checks that what would be saved of it reads back the same.
#include "cli/formats/npy.hpp"

#include <string>

#include "cli/console/failure.hpp"
#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halyard;
  const Bytes input = std::as_bytes(std::span(data, size));
  cli::ArrayType type;
  try {
    type = cli::read_npy_type({"input.npy", input});
  } catch (const cli::Failure& failure) {
    fuzz::require(failure.code() == cli::ExitCode::bad_input, failure.what());
    return 0;
  }
  const std::vector<std::byte> elements = cli::read_npy_elements({"input.npy", input});
  fuzz::require(elements.size() == type.size(), "the elements do not fill the type");

  const std::string saved =
      cli::npy_header(type).append(fuzz::as_text(elements.data(), elements.size()));
  const cli::ArrayType again = cli::read_npy_type({"saved.npy", bytes_of(saved)});
  fuzz::require(again.dtype == type.dtype && again.shape == type.shape &&
                    cli::read_npy_elements({"saved.npy", bytes_of(saved)}) == elements,
                "the array changes when it is saved");
  return 0;
}
