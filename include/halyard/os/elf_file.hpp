#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// A bounds-checked reader of ELF files, for a backend that loads native code.
namespace halyard::os {

/// Reads a 64-bit little-endian ELF file, such as a shared object or a cubin, from bytes that it
/// borrows. A read that reaches outside the file gives zeros or no bytes, and marks it as damaged.
class ElfFile {
 public:
  /// Values of Header::type.
  static constexpr std::uint16_t kExecutable = 2, kSharedObject = 3;
  /// Values of Header::machine.
  static constexpr std::uint16_t kX86_64 = 62, kAArch64 = 183, kCuda = 190;
  /// Values of Section::type.
  static constexpr std::uint32_t kSymbols = 2, kDynamicSymbols = 11;

  /// Elf64_Ehdr.
  struct Header {
    std::array<char, 4> magic;
    std::uint8_t word_size, byte_order, ident_version, abi, abi_version;
    std::array<std::uint8_t, 7> padding;
    std::uint16_t type, machine;
    std::uint32_t version;
    std::uint64_t entry, segments_offset, sections_offset;
    std::uint32_t flags;
    std::uint16_t size, segment_size, segments, section_size, sections, names_section;
  };
  /// Elf64_Shdr.
  struct Section {
    std::uint32_t name, type;
    std::uint64_t flags, address, offset, size;
    std::uint32_t link, info;
    std::uint64_t alignment, entry_size;
  };
  /// A symbol that the file defines.
  struct Symbol {
    std::string_view name;
    bool is_function, is_data, is_local;
    std::uint8_t other;  ///< st_other
  };

  /// Reads the file's header.
  explicit ElfFile(std::string_view bytes) : bytes_(bytes), header_(read<Header>(bytes, 0)) {}

  /// Whether the bytes start with ELF's magic number.
  bool is_elf() const { return bytes_.starts_with("\177ELF"); }
  /// Whether it is the kind of ELF file that the other functions can read.
  bool is_64_bit_little_endian() const { return header_.word_size == 2 && header_.byte_order == 1; }
  /// The file's header.
  const Header& header() const { return header_; }
  /// Returns "x86_64" or "aarch64", or nothing for any other machine.
  std::string_view architecture() const {
    return header_.machine == kX86_64 ? "x86_64" : header_.machine == kAArch64 ? "aarch64" : "";
  }
  /// Whether any read so far has reached outside the file.
  bool is_damaged() const { return damaged_; }

  /// Whether the header, its tables and every segment lie inside the file. System loaders and GPU
  /// drivers do not check that, and crash on a truncated file.
  bool is_whole() {
    struct Segment {
      std::uint64_t type_and_flags, offset, address, physical_address, file_size, size, alignment;
    };
    part(bytes_, header_.sections_offset, header_.sections * sizeof(Section));
    const auto table = part(bytes_, header_.segments_offset, header_.segments * sizeof(Segment));
    for (std::size_t at = 0; at < table.size(); at += sizeof(Segment)) {
      const auto segment = read<Segment>(table, at);
      part(bytes_, segment.offset, segment.file_size);
    }
    return !damaged_;
  }

  /// Returns one of the file's `header().sections` sections.
  Section section(std::uint64_t index) {
    const auto table = part(bytes_, header_.sections_offset, header_.sections * sizeof(Section));
    return read<Section>(table, index * sizeof(Section));
  }
  /// Returns the name of a section.
  std::string_view name_of(const Section& it) { return string(header_.names_section, it.name); }

  /// Returns the contents of the first section with this name, or nothing if there is none.
  std::string_view section_named(std::string_view name) {
    const auto found = find([&](const Section& it) { return name_of(it) == name; });
    return found ? contents(*found) : "";
  }

  /// Returns the symbols that are defined in the table of type kSymbols or kDynamicSymbols.
  std::vector<Symbol> symbols(std::uint32_t type) {
    struct Entry {
      std::uint32_t name;
      std::uint8_t info, other;
      std::uint16_t section;
      std::uint64_t value, size;
    };
    constexpr int kObject = 1, kFunction = 2, kIndirectFunction = 10;
    std::vector<Symbol> found;
    const auto table = find([&](const Section& it) { return it.type == type; });
    const std::string_view entries = table ? contents(*table) : "";
    for (std::size_t at = 0; table && at < entries.size(); at += sizeof(Entry)) {
      const auto entry = read<Entry>(entries, at);
      if (entry.section == 0) continue;
      const int kind = entry.info & 0xF;
      found.push_back({string(table->link, entry.name),
                       kind == kFunction || kind == kIndirectFunction, kind == kObject,
                       entry.info >> 4 == 0, entry.other});
    }
    return found;
  }

  /// Copies a value from `offset` in `whole`, which is some part of the file.
  template <class T>
  T read(std::string_view whole, std::uint64_t offset) {
    T value{};
    part(whole, offset, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

 private:
  std::string_view part(std::string_view whole, std::uint64_t offset, std::uint64_t size) {
    if (offset <= whole.size() && size <= whole.size() - offset) return whole.substr(offset, size);
    damaged_ = true;
    return {};
  }
  std::string_view contents(const Section& it) { return part(bytes_, it.offset, it.size); }
  std::string_view string(std::uint32_t table, std::uint32_t offset) {
    const std::string_view strings = contents(section(table));
    return part(strings, offset, strings.find('\0', offset) - offset);
  }
  template <class Matches>
  std::optional<Section> find(const Matches& matches) {
    for (std::uint32_t index = 0; index < header_.sections; ++index) {
      if (const Section each = section(index); matches(each)) return each;
    }
    return std::nullopt;
  }

  bool damaged_ = false;
  std::string_view bytes_;
  Header header_;
};

}  // namespace halyard::os
