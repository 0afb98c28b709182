#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "job/formats/array_type.hpp"
#include "job/input/input_file.hpp"

namespace halyard::jobs {

/// The type of the array in a .npy file of version 1, 2 or 3. Reads only the header, and checks the
/// file's length against it.
ArrayType read_npy_type(InputFile file);

/// The array's elements, little-endian and in C order however they are stored.
std::vector<std::byte> read_npy_elements(InputFile file);

/// What comes before the elements in a .npy file.
std::string npy_header(const ArrayType& type);

}  // namespace halyard::jobs
