#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "buffer.hpp"
#include "draw_state.hpp"
#include "passes.hpp"
#include "recording.hpp"

namespace halyard::gles {

/// Writes a plan into a recording. It follows what the calls so far leave bound and set, from
/// knowing nothing, and leaves out those that would change nothing.
class Encoder {
 public:
  Encoder(const Context& context, const HalyardPlan& plan, Recording& recording,
          HalyardCounters& counters);

  void encode();

 private:
  using PushWords = std::array<GLuint, kMaxPushSize / 4>;
  /// Slots with higher numbers are bound every time.
  static constexpr std::size_t kFollowedSlots = 16;

  struct Bound {
    const Program* program = nullptr;
    std::optional<PushWords> push;
    std::optional<std::uint32_t> first_instance;
    std::array<std::array<BufferRange, kFollowedSlots>, 2> buffers{};  ///< Storage, then uniform.
    std::array<HalyardImage, kFollowedSlots> textures{};
  };
  struct Drawn {
    DrawState state;
    std::uint32_t first_instance = 0;
  };

  BufferRange range(std::uint32_t index) const;
  Texture& texture(const HalyardTexturePlace& place) const;
  const Program& program(const HalyardCommand& command) const;
  /// Empty for an element of no binding.
  HalyardImage image(const HalyardCommand& command, Element element) const;

  void barrier(const HalyardLevel& level);
  void command(std::uint32_t index);
  void stamp();
  void dispatch(const HalyardCommand& command);
  void texture_copy(const HalyardCommand& command);
  /// Its program, push constants and bindings.
  void bind(const HalyardCommand& command);
  void bind_buffer(const Slot& slot, BufferRange buffer);
  void bind_image(const HalyardCommand& command, const Slot& slot);

  // In encoder_draws.cpp.
  void open_pass(std::uint32_t index);
  void close_pass(std::uint32_t index);
  bool samples(std::uint32_t first_command, const Texture& texture) const;
  void draw(const HalyardCommand& command);
  void prepare_draw(const HalyardCommand& command, const HalyardDraw& draw);

  const Context& context_;
  const HalyardPlan& plan_;
  const HalyardGraphicsPlan graphics_;
  const abi::Items<HalyardCommand> commands_;
  Recording& recording_;
  HalyardCounters& counters_;

  Bound bound_;
  Pass pass_;
  std::uint32_t pass_begin_ = 0;  ///< The command that opened it.
  std::size_t queries_ = 0;       ///< In this pass so far.
  std::optional<Drawn> drawn_;    ///< By the last draw of this pass.
};

}  // namespace halyard::gles
