#include <fmt/format.h>

#include "halyard/names.hpp"
#include "job/file/reader.hpp"
#include "job/formats/texels.hpp"
#include "job/input/failure.hpp"

namespace halyard::jobs {
namespace {

Format read_format(const Node& node) {
  return static_cast<Format>(1 + node.choice<std::size_t>(std::span(kNamesOf<Format>).subspan(1)));
}

Extent read_extent(const Node& node, Dimension dimension) {
  const bool has_layers = is_layered(dimension);
  if (node.items().size() != (has_layers ? 3 : 2)) {
    node.fail(fmt::format(R"(expected [width, height{}] where "dimension" is {:?}, found {} items)",
                          has_layers ? ", layers" : "", to_string(dimension), node.items().size()));
  }
  std::vector<std::uint32_t> sides;
  for (const Node& side : node.items()) {
    sides.push_back(side.count32());
    if (sides.back() == 0) side.fail("the size is 0, and a texture cannot be empty");
  }
  return {sides[0], sides[1], has_layers ? sides[2] : 1};
}

}  // namespace

JobTexture JobReader::read_texture(const Node& node) const {
  node.allow_keys({"format", "size", "file", "role", "dimension", "samples", "uninitialized"});
  if (buffer_names_.contains(node.key())) node.fail("a buffer has this name too");
  JobTexture texture{.name = node.key(), .place = node.place(), .role = read_role(node)};
  TextureShape& shape = texture.shape;
  shape.format = read_format(node.at("format"));
  if (const Node* dimension = node.find("dimension")) {
    shape.dimension = dimension->choice<Dimension>(kNamesOf<Dimension>);
  }
  if (const Node* samples = node.find("samples")) shape.samples = samples->count32();
  if (shape.samples > 1) texture.usage = TextureUsage::target;

  const Node* file = node.find("file");
  if (file && texture.role == Role::transient) {
    node.fail(R"(a transient has no first contents, so it takes no "file")");
  }
  texture.transient = read_transient(node, texture.role);
  if (file) texture.file = read_path(*file);
  const bool takes_files_size = file && !node.find("size") && !is_layered(shape.dimension) &&
                                info_of(shape.format).block_width == 1;
  if (!takes_files_size) shape.size = read_extent(node.at("size"), shape.dimension);
  try {
    if (takes_files_size) shape.size = read_texel_size(texture.file);
    if (file) check_texel_file(texture.file, shape);
    if (texture.role == Role::output) array_type_of(shape);
  } catch (const Failure& failure) {
    throw failure.at(texture.place);
  }
  return texture;
}

std::size_t JobReader::use_texture(const Node& name, TextureUsage usage) {
  if (buffer_names_.contains(name.string())) {
    name.fail(fmt::format("{:?} is a buffer, and a texture is needed here", name.string()));
  }
  const std::size_t index = look_up(name, "texture", texture_names_);
  job_.textures[index].usage = job_.textures[index].usage | usage;
  return index;
}

}  // namespace halyard::jobs
