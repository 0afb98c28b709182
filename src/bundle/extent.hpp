#pragma once

#include <cstdint>

#include "halyard/bytes.hpp"

namespace halyard::bundle {

/// Whether reading a bundle's body would take more than `most` bytes, apart from its code. It takes
/// time in proportion to `most` at worst, and no memory. The body may be malformed.
bool unfolds_beyond(Bytes body, std::uint64_t most);

}  // namespace halyard::bundle
