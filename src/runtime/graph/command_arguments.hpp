#pragma once

#include "runtime/graph/command_builder.hpp"
#include "runtime/pipelines/bindable.hpp"

namespace halyard::detail {

/// What dispatches and draws both give their shaders, as DispatchDesc and DrawDesc name it.
struct Arguments {
  const List<Binding>& bind;
  const BindGroup& bind_group;
  Bytes push;
  const List<Touch>& touches;
};

/// The bindings are the command's first ranges, so this comes before any other is listed.
Result<> add_arguments(CommandBuilder& builder, const Bindable& pipeline, const Arguments& given);

/// A host's struct may have padding at its end that the shader's lacks.
inline bool fills_push(Bytes bytes, std::uint32_t size) {
  return bytes.size() >= size && bytes.size() <= plan::align_up(size, 16);
}

/// A slice of an empty handle is empty too, but was clearly meant as one.
inline bool is_given(const Range& range) { return range || Internals::overran(range); }
inline bool is_given(const TextureView& view) { return view || Internals::overran(view); }

/// Lists `size` bytes of counts that the device reads, and returns their range's number.
Result<std::uint32_t> add_indirect(CommandBuilder& builder, const Range& range, std::uint64_t size);

}  // namespace halyard::detail
