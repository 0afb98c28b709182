#pragma once

// clang-format off
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
// clang-format on

#include <cstdint>
#include <string>
#include <string_view>

#include "egl.hpp"

// clang-format off
#define HALYARD_GLES_31_FUNCTIONS(X) \
  X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindBufferRange) X(BindFramebuffer)            \
  X(BindImageTexture) X(BindSampler) X(BindTexture) X(BindVertexArray) X(BindVertexBuffer)        \
  X(BlendColor) X(BlendEquationSeparate) X(BlendFuncSeparate) X(BlitFramebuffer) X(BufferData)    \
  X(CheckFramebufferStatus) X(ClearBufferfv) X(ClearBufferiv) X(ClearBufferuiv)                   \
  X(ClientWaitSync) X(ColorMask) X(CompileShader) X(CompressedTexSubImage2D)                      \
  X(CompressedTexSubImage3D) X(CopyBufferSubData) X(CreateProgram) X(CreateShader) X(CullFace)    \
  X(DeleteBuffers) X(DeleteFramebuffers) X(DeleteProgram) X(DeleteSamplers) X(DeleteShader)       \
  X(DeleteSync) X(DeleteTextures) X(DepthFunc) X(DepthMask) X(DepthRangef) X(Disable)             \
  X(DisableVertexAttribArray) X(DispatchCompute) X(DispatchComputeIndirect)                       \
  X(DrawArraysIndirect) X(DrawArraysInstanced) X(DrawBuffers) X(DrawElementsIndirect) X(Enable)   \
  X(EnableVertexAttribArray) X(FenceSync) X(Finish) X(Flush) X(FramebufferTexture2D)              \
  X(FramebufferTextureLayer) X(FrontFace) X(GenBuffers) X(GenFramebuffers) X(GenSamplers)         \
  X(GenTextures) X(GenVertexArrays) X(GetError) X(GetInteger64v) X(GetIntegeri_v)                 \
  X(GetInternalformativ) X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv)  \
  X(GetString) X(GetUniformLocation) X(InvalidateFramebuffer) X(LinkProgram) X(MapBufferRange)    \
  X(MemoryBarrier) X(PixelStorei) X(PolygonOffset) X(ReadBuffer) X(SampleMaski)                   \
  X(SamplerParameterf) X(SamplerParameterfv) X(SamplerParameteri) X(Scissor) X(ShaderSource)      \
  X(StencilFuncSeparate)                                                                          \
  X(StencilMask) X(StencilOpSeparate) X(TexParameteri) X(TexStorage2D)                            \
  X(TexStorage2DMultisample) X(TexStorage3D) X(TexSubImage2D) X(TexSubImage3D) X(Uniform1i)       \
  X(Uniform4uiv) X(UseProgram) X(VertexAttribBinding) X(VertexAttribFormat)                       \
  X(VertexAttribIFormat) X(VertexBindingDivisor) X(Viewport)                                     \
  X(BeginQuery) X(DeleteQueries) X(EndQuery) X(GenQueries) X(GetQueryObjectuiv)
// clang-format on

namespace halyard::gles {

/// What the current context can do, and its functions.
struct Gl {
  explicit Gl(const Egl& egl);

  /// Whether it has GL_EXT_name, GL_OES_name or GL_KHR_name.
  bool has(std::string_view name) const { return suffix_of(name) != nullptr; }
  /// The same, for an extension that OpenGL ES 3.2 took in.
  bool has_32(std::string_view name) const { return is_32 || has(name); }
  std::string text(GLenum name) const;
  std::int64_t number(GLenum name) const;
  void set(GLenum feature, bool on) const { (on ? Enable : Disable)(feature); }
  /// Throws if a call has failed since the last check.
  void check(const char* doing) const;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name
#define HALYARD_DECLARE(name) decltype(&gl##name) name = nullptr;
  HALYARD_GLES_31_FUNCTIONS(HALYARD_DECLARE)
#undef HALYARD_DECLARE

  // Each of these is null if the context lacks it.
  PFNGLBUFFERSTORAGEEXTPROC BufferStorage = nullptr;
  PFNGLCLIPCONTROLEXTPROC ClipControl = nullptr;
  PFNGLPOLYGONOFFSETCLAMPEXTPROC PolygonOffsetClamp = nullptr;
  PFNGLTEXTUREVIEWOESPROC TextureView = nullptr;
  PFNGLVIEWPORTINDEXEDFOESPROC ViewportIndexedf = nullptr;
  PFNGLBLENDEQUATIONSEPARATEIPROC BlendEquationSeparatei = nullptr;
  PFNGLBLENDFUNCSEPARATEIPROC BlendFuncSeparatei = nullptr;
  PFNGLCOLORMASKIPROC ColorMaski = nullptr;
  PFNGLDISABLEIPROC Disablei = nullptr;
  PFNGLENABLEIPROC Enablei = nullptr;
  PFNGLCOPYIMAGESUBDATAPROC CopyImageSubData = nullptr;
  PFNGLDEBUGMESSAGECALLBACKPROC DebugMessageCallback = nullptr;
  PFNGLDRAWELEMENTSINSTANCEDBASEVERTEXPROC DrawElementsInstancedBaseVertex = nullptr;
  PFNGLGETGRAPHICSRESETSTATUSPROC GetGraphicsResetStatus = nullptr;
  PFNGLGETQUERYIVEXTPROC GetQueryiv = nullptr;
  PFNGLGETQUERYOBJECTUI64VEXTPROC GetQueryObjectui64v = nullptr;
  PFNGLQUERYCOUNTEREXTPROC QueryCounter = nullptr;

  bool is_32 = false;
  std::string extensions;

 private:
  const char* suffix_of(std::string_view extension) const;
};

}  // namespace halyard::gles
