#pragma once

#include "functions.hpp"

namespace halyard::gles {

/// Owns the name of a buffer, texture, sampler, query or framebuffer. As with everything that holds
/// one, only the context's thread makes and destroys it.
class Name {
 public:
  Name(PFNGLGENBUFFERSPROC generate, PFNGLDELETEBUFFERSPROC release) : release_(release) {
    generate(1, &name_);
  }
  Name(const Name&) = delete;
  Name& operator=(const Name&) = delete;
  ~Name() { release_(1, &name_); }

  operator GLuint() const { return name_; }

 private:
  PFNGLDELETEBUFFERSPROC release_;
  GLuint name_ = 0;
};

/// The same for a shader or a program.
class CodeName {
 public:
  CodeName(GLuint name, PFNGLDELETEPROGRAMPROC release) : release_(release), name_(name) {}
  CodeName(const CodeName&) = delete;
  CodeName& operator=(const CodeName&) = delete;
  ~CodeName() { release_(name_); }

  operator GLuint() const { return name_; }

 private:
  PFNGLDELETEPROGRAMPROC release_;
  GLuint name_;
};

}  // namespace halyard::gles
