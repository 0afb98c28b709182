// Reads a .npy file, and checks that what would be saved of it reads back the same.
#include "job/formats/npy.hpp"
#include "cli/console/failure.hpp"

#include <string>

#include "job/input/failure.hpp"
#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halyard;
  const Bytes input = std::as_bytes(std::span(data, size));
  jobs::ArrayType type;
  try {
    type = jobs::read_npy_type({"input.npy", input});
  } catch (const jobs::Failure& failure) {
    fuzz::require(cli::exit_code_for(failure.error().code) == cli::ExitCode::bad_input,
                  failure.what());
    return 0;
  }
  const std::vector<std::byte> elements = jobs::read_npy_elements({"input.npy", input});
  fuzz::require(elements.size() == type.size(), "the elements do not fill the type");

  const std::string saved =
      jobs::npy_header(type).append(fuzz::as_text(elements.data(), elements.size()));
  const jobs::ArrayType again = jobs::read_npy_type({"saved.npy", bytes_of(saved)});
  fuzz::require(again.dtype == type.dtype && again.shape == type.shape &&
                    jobs::read_npy_elements({"saved.npy", bytes_of(saved)}) == elements,
                "the array changes when it is saved");
  return 0;
}
