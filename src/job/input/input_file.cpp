#include "job/input/input_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "job/input/failure.hpp"

namespace halyard::jobs {

InputFile::InputFile(std::filesystem::path path) : path_(std::move(path)) {
  if (const std::error_code error = io::open_regular_file(path_, file_, left_)) {
    fail("cannot be read: " + io::reason_for(error));
  }
}

InputFile::InputFile(std::filesystem::path path, Bytes contents)
    : path_(std::move(path)), memory_(contents), left_(contents.size()) {}

void InputFile::read(std::span<std::byte> bytes) {
  if (bytes.size() > left_) fail("is cut short");
  if (!file_) {
    std::ranges::copy(memory_.last(left_).first(bytes.size()), bytes.begin());
  } else if (!bytes.empty() && std::fread(bytes.data(), bytes.size(), 1, file_.get()) != 1) {
    if (std::feof(file_.get())) fail("was cut short while it was being read");
    fail("cannot be read: " + io::last_error().message());
  }
  left_ -= bytes.size();
}

std::string InputFile::read_up_to(std::uint64_t count) {
  std::string bytes(std::min(count, left_), '\0');
  read(std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

std::string InputFile::read_rest(std::uint64_t max_size) {
  if (left_ > max_size) fail(fmt::format("is over the limit of {} MiB", max_size >> 20));
  return read_up_to(left_);
}

void InputFile::fail(std::string_view cause) const {
  throw bad_input(std::string(cause)).at(path_.string());
}

}  // namespace halyard::jobs
