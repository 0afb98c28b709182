#pragma once

#include <cstddef>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::bundle {

/// What a bundle's first byte must be aligned to. Every payload in it then is, too.
inline constexpr std::size_t kAlignment = 8;

/// Verifies a whole bundle and returns its entry points, whose Variant::code borrows from `bytes`.
/// One that is damaged, truncated, too new or too large is ErrorCode::invalid_bundle.
Result<std::vector<EntryPoint>> read(Bytes bytes);

/// What `read` says of more than kMaxFileSize bytes, for a caller that need not fetch them first.
Error file_too_large();

}  // namespace halyard::bundle
