#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

constexpr const char* kSized = "layout(local_size_x = SIZE) in;\nvoid main() {}\n";

TEST(Glsl, EndingGivesTheStageAndFileTheName) {
  const std::string text = "#version 450\nvoid main() {}";
  const Reflected shaders(
      PackDesc{.sources = {{"in.dir/blur.x.comp", text}, {"v.vert", text}, {"f.frag", text}}});
  std::vector<std::pair<std::string, Stage>> found;
  for (const EntryPoint& entry : shaders.entries()) found.emplace_back(entry.name, entry.stage);
  using testing::Pair;
  EXPECT_THAT(found, ElementsAre(Pair("blur", Stage::compute), Pair("v", Stage::vertex),
                                 Pair("f", Stage::fragment)));
  EXPECT_EQ(shaders.variant().symbol, "main");
  EXPECT_EQ(shaders.variant().format, "spirv");
  EXPECT_EQ(shaders.words()[1], 0x00010500);
  EXPECT_THAT(shaders.packed().dependencies, testing::IsEmpty());
}

TEST(Glsl, DefinesReachTheSource) {
  const Reflected kernel(
      PackDesc{.sources = {glsl(kSized)}, .defines = {{"SIZE", "(EMPTY 3 * 4)"}, {"EMPTY", ""}}});
  EXPECT_EQ(kernel->group_size[0].fixed, 12);
}

TEST(Glsl, MalformedDefinesAreRefused) {
  for (const Define& define :
       std::vector<Define>{{"", "1"}, {"2D", "1"}, {"A B", "1"}, {"A", "1\n2"}, {"A", "1\\"}}) {
    expect_refused({.sources = {glsl(kSized)}, .defines = {define}}, ErrorCode::invalid_argument,
                   {"define '" + define.name + "'"});
  }
}

TEST(Glsl, ErrorIsFileLineAndCause) {
  const auto packed =
      pack({.sources = {glsl("void main() {\n  nope = 1;\n}")}, .defines = {{"UNUSED", "1"}}});
  ASSERT_FALSE(packed);
  EXPECT_EQ(packed.error().code, ErrorCode::invalid_shader);
  EXPECT_EQ(packed.error().message, "kernel.comp:3: 'nope' : undeclared identifier");
}

TEST(Glsl, SourceWithoutMainIsRefused) {
  expect_refused(glsl("void other() {}"), ErrorCode::invalid_shader,
                 {"kernel.comp", "entry point"});
  expect_refused(Source{"empty.comp", ""}, ErrorCode::invalid_shader, {"empty.comp"});
  expect_refused(Source{"noise.comp", std::string("\0\xFF\x01", 3)}, ErrorCode::invalid_shader,
                 {"noise.comp"});
}

TEST(Pack, BadListsOfSourcesAreRefused) {
  expect_refused(PackDesc{}, ErrorCode::invalid_argument, {"no sources"});
  expect_refused(Source{"a.metal", ""}, ErrorCode::invalid_argument, {"a.metal", ".comp"});
  const std::string text = "#version 450\nvoid main() {}";
  expect_refused({.sources = {{"quad.vert", text}, {"quad.2.vert", text}}},
                 ErrorCode::invalid_argument, {"'quad'", "quad.vert", "quad.2.vert"});
  expect_refused(Source{".hidden.comp", text}, ErrorCode::invalid_shader,
                 {".hidden.comp", "name is empty"});
}

TEST(Pack, ThreadsGetTheSameBytes) {
  const PackDesc desc{.sources = {glsl(kSized)}, .defines = {{"SIZE", "8"}}};
  std::vector<std::future<Result<Packed>>> results(4);
  for (auto& result : results) result = std::async(std::launch::async, [&] { return pack(desc); });
  const Reflected expected(desc);
  for (auto& result : results) EXPECT_EQ(result.get().value().bytes, expected.packed().bytes);
}

class GlslFiles : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "halyard-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
  }
  void TearDown() override { fs::remove_all(folder_); }

  fs::path file(const fs::path& name, const std::string& text) const {
    fs::path path = folder_ / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << text;
    return path;
  }
  /// A kernel that has `head` from its second line on, and takes its group size from SIZE.
  Source kernel(const std::string& head, const fs::path& name = "k.comp") const {
    return {file(name, "#version 450\n" + head + "\n" + kSized)};
  }

  fs::path folder_;
};

TEST_F(GlslFiles, IncludesWorkWithAndWithoutTheExtension) {
  file("size.glsl", "#define SIZE 5");
  for (const std::string head : {"", "#extension GL_GOOGLE_include_directive : require\n"}) {
    EXPECT_EQ(Reflected(kernel(head + "#include \"size.glsl\""))->group_size[0].fixed, 5);
  }
}

TEST_F(GlslFiles, OwnFolderComesFirstThenDirectoriesInOrder) {
  file("a.glsl", "#define A 2\n");
  file("first/a.glsl", "#define A 11\n");
  file("first/b.glsl", "#define B 3\n");
  file("second/b.glsl", "#error not this one\n");
  file("second/deep/c.glsl", "#include \"d.glsl\"\n");
  file("second/deep/d.glsl", "#define SIZE (A * B)\n");
  const auto size_with = [&](const std::string& a) {
    const auto source = kernel("#include " + a + "\n#include \"b.glsl\"\n#include <deep/c.glsl>");
    const PackDesc desc{.sources = {source},
                        .include_directories = {folder_ / "first", folder_ / "second"}};
    return Reflected(desc)->group_size[0].fixed;
  };
  EXPECT_EQ(size_with("\"a.glsl\""), 6);
  EXPECT_EQ(size_with("<a.glsl>"), 33);
}

TEST_F(GlslFiles, DependenciesListEachFileOnce) {
  const fs::path header = file("size.glsl", "#define SIZE 5\n");
  const Source one = kernel("#include \"size.glsl\"", "one.comp");
  const Source two = kernel("#include \"../size.glsl\"", "sub/two.comp");
  EXPECT_THAT(Reflected(PackDesc{.sources = {one, two}}).packed().dependencies,
              ElementsAre(one.path, header, two.path));
}

TEST_F(GlslFiles, ByteOrderMarksAndCrlfAreAccepted) {
  file("size.glsl", "\xEF\xBB\xBF#define SIZE \\\r\n 7\r\n");
  const std::string head = "\xEF\xBB\xBF#version 450\r\n#include \"size.glsl\"\r\n";
  EXPECT_EQ(Reflected(Source{file("k.comp", head + kSized)})->group_size[0].fixed, 7);
  expect_refused(Source{file("k.comp", head + "\r\nfloat x = nope;\r\n")},
                 ErrorCode::invalid_shader, {"k.comp:4:"});
}

TEST_F(GlslFiles, BytesDoNotDependOnTheFolder) {
  file("here/size.glsl", "#define SIZE 5\n");
  file("elsewhere/size.glsl", "#define SIZE 5\n");
  EXPECT_EQ(Reflected(kernel("#include \"size.glsl\"", "here/k.comp")).packed().bytes,
            Reflected(kernel("#include \"size.glsl\"", "elsewhere/k.comp")).packed().bytes);
}

TEST_F(GlslFiles, IncludeErrorsNameTheFileAndLine) {
  constexpr auto kInvalid = ErrorCode::invalid_shader;
  file("bad.glsl", "\n\nfloat x = nope;\n");
  expect_refused(kernel("#include \"bad.glsl\""), kInvalid, {"k.comp", "bad.glsl:3:", "nope"});
  expect_refused(kernel("#include \"gone.glsl\""), kInvalid,
                 {"k.comp:2:", "gone.glsl", "no such file"});
  file("loop.glsl", "#include \"loop.glsl\"\n#include \"loop.glsl\"\n");
  expect_refused(kernel("#include \"loop.glsl\""), kInvalid, {"loop.glsl:1:", "nest too deeply"});
  fs::create_directory(folder_ / "folder");
  expect_refused(kernel("#include \"folder\""), kInvalid, {"k.comp:2:", "cannot be read"});
}

TEST_F(GlslFiles, UnreadableSourcesAreNamed) {
  expect_refused(Source{folder_ / "gone.comp"}, ErrorCode::not_found, {"gone.comp"});
  fs::create_directory(folder_ / "folder.comp");
  expect_refused(Source{folder_ / "folder.comp"}, ErrorCode::io, {"folder.comp"});
}

TEST(Glsl, ErrorsAndWarningsComeAsData) {
  std::vector<Diagnostic> found;
  const auto packed =
      pack({.sources = {glsl("#extension GL_none : warn\nvoid main() {\nnowhere; }")}}, found);
  EXPECT_FALSE(packed);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(std::tie(found[0].level, found[0].line), std::tuple(Diagnostic::Level::warning, 2));
  EXPECT_EQ(found[1], (Diagnostic{Diagnostic::Level::error, "kernel.comp", 4, 0, 0,
                                  "'nowhere' : undeclared identifier"}));
}

}  // namespace
}  // namespace halyard::compiler
