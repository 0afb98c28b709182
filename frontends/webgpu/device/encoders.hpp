#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "commands/render_bundle.hpp"
#include "commands/replay_cache.hpp"

/// Encoders only append to a stream. It is validated when it is finished, unless an equal one is
/// known to be valid.
namespace halyard::webgpu {

class Encoder : public Child {
 public:
  using Child::Child;

  /// Calls `append(stream)`, if the encoder can take commands. A failure makes the encoder invalid.
  void encode(std::string_view call, const auto& append) {
    if (stream_ == nullptr) [[unlikely]]
      return refuse(call);
    try {
      append(*stream_);
    } catch (...) {
      invalidate(*stream_, call, current_failure());
    }
  }

 protected:
  static void invalidate(Stream& stream, std::string_view call, Failure failure);
  /// For a call that comes while `stream_` is null.
  virtual void refuse(std::string_view call);

  Stream* stream_ = nullptr;
};

class CommandBuffer : public Child {
 public:
  CommandBuffer(Context& its_device, std::string_view label)
      : Child(Kind::command_buffer, its_device, label) {}

  Stream::Owned stream;  ///< Null once it has been submitted.
  Match match;
};

class PassEncoder;

class CommandEncoder : public Encoder {
 public:
  CommandEncoder(Context& its_device, std::string_view label);

  Ref<ComputePassEncoder> begin_compute_pass(const WGPUComputePassDescriptor* descriptor);
  Ref<RenderPassEncoder> begin_render_pass(const WGPURenderPassDescriptor* descriptor);
  Ref<CommandBuffer> finish(std::string_view label, ReplayCache& cache);

 private:
  friend class PassEncoder;

  template <class Pass>
  Ref<Pass> begin_pass(std::string_view call, std::string_view label, const auto& append);
  void refuse(std::string_view call) override;

  Stream::Owned owned_;          ///< Null once it has been finished.
  PassEncoder* pass_ = nullptr;  ///< The open one, unless the program has released it.
};

class PassEncoder : public Encoder {
 public:
  PassEncoder(Kind its_kind, CommandEncoder& parent, std::string_view label)
      : Encoder(its_kind, *parent.device, label), parent_(&parent) {}
  ~PassEncoder() override;

  void end();

 private:
  friend class CommandEncoder;

  void refuse(std::string_view call) override;

  Ref<CommandEncoder> parent_;
  bool has_ended_ = false;
};

class ComputePassEncoder : public PassEncoder {
 public:
  ComputePassEncoder(CommandEncoder& parent, std::string_view label)
      : PassEncoder(Kind::compute_pass, parent, label) {}
};

class RenderPassEncoder : public PassEncoder {
 public:
  RenderPassEncoder(CommandEncoder& parent, std::string_view label)
      : PassEncoder(Kind::render_pass, parent, label) {}
};

class RenderBundleEncoder : public Encoder {
 public:
  RenderBundleEncoder(Context& its_device, std::string_view label);

  void create(const WGPURenderBundleEncoderDescriptor& descriptor);
  Ref<RenderBundle> finish(std::string_view label);

 private:
  Stream::Owned owned_;
  DrawTargets targets_;
};

}  // namespace halyard::webgpu
