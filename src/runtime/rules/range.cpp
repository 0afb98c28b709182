#include "halyard/buffer.hpp"

namespace halyard {

Range Range::slice(std::uint64_t offset, std::uint64_t size) const {
  Range part = *this;
  if (overran_) return part;
  if (offset > size_ || (size != kRest && size > size_ - offset)) {
    part.overran_ = size_;
    part.offset_ = offset;
    part.size_ = size;
  } else {
    part.offset_ += offset;
    part.open_ended_ &= size == kRest;
    part.size_ = size == kRest ? size_ - offset : size;
  }
  return part;
}

}  // namespace halyard
