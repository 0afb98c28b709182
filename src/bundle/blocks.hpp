#pragma once

#include "halyard/block.hpp"

namespace halyard::bundle {

/// Adds what another declaration, stage or variant makes of the same buffer. If either leaves the
/// types unknown, so does the result.
inline void add_view(Block& block, const Block& view) {
  block.reinterpreted |= view.reinterpreted;
  block.packed |= view.packed;
  if (block.fields.empty() || view.fields.empty()) {
    block.fields.clear();
  } else if (block.fields != view.fields) {
    block.fields.insert(block.fields.end(), view.fields.begin(), view.fields.end());
  }
}

}  // namespace halyard::bundle
