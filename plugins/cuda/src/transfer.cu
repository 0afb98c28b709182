// Copies and fills of any offset and size, in any memory. Any number of groups will do.

namespace {

using Size = unsigned long long;

struct Range {
  unsigned char* bytes;
  Size size;
};

__device__ Size address(const Range& range) { return reinterpret_cast<Size>(range.bytes); }

// Writes `unit(offset)` to each aligned Unit of the range, and `byte(offset)` before and after
// them.
template <class Unit, class MakeUnit, class MakeByte>
__device__ void write(const Range& to, MakeUnit unit, MakeByte byte) {
  const Size thread = Size{blockIdx.x} * blockDim.x + threadIdx.x;
  const Size stride = Size{gridDim.x} * blockDim.x * sizeof(Unit);
  const Size to_boundary = (sizeof(Unit) - address(to) % sizeof(Unit)) % sizeof(Unit);
  const Size begin = to_boundary < to.size ? to_boundary : to.size;
  const Size end = to.size - (to.size - begin) % sizeof(Unit);
  for (Size at = begin + thread * sizeof(Unit); at < end; at += stride) {
    *reinterpret_cast<Unit*>(to.bytes + at) = unit(at);
  }
  if (thread < begin) to.bytes[thread] = byte(thread);
  if (end + thread < to.size) to.bytes[end + thread] = byte(end + thread);
}

template <class Unit>
__device__ void copy_as(const Range& from, const Range& to) {
  write<Unit>(
      to, [&](Size at) { return *reinterpret_cast<const Unit*>(from.bytes + at); },
      [&](Size at) { return from.bytes[at]; });
}

}  // namespace

extern "C" __global__ void halyard_copy(Range from, Range to) {
  const Size apart = address(from) - address(to);
  if (apart % sizeof(uint4) == 0) {
    copy_as<uint4>(from, to);
  } else if (apart % sizeof(unsigned) == 0) {
    copy_as<unsigned>(from, to);
  } else {
    copy_as<unsigned char>(from, to);
  }
}

extern "C" __global__ void halyard_fill(Range to, unsigned value) {
  const auto word = [&](Size at) {
    return static_cast<unsigned>((Size{value} << 32 | value) >> (at % 4 * 8));
  };
  write<uint4>(
      to, [&](Size at) { return uint4{word(at), word(at), word(at), word(at)}; },
      [&](Size at) { return static_cast<unsigned char>(word(at)); });
}
