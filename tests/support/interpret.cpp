#include <algorithm>
#include <cstring>

#include "halyard/bytes.hpp"
#include "support/catalogue.hpp"
#include "support/script.hpp"

namespace halyard::test {

void interpret(const Script& script, std::vector<std::uint8_t*> memories) {
  std::vector<Octets> own(memories.size());
  for (std::size_t i = 0; i < memories.size(); ++i) {
    if (memories[i]) continue;
    own[i] = script.memories[i].contents;
    own[i].resize(script.memories[i].size);
    memories[i] = own[i].data();
  }
  const auto start = [&](Script::Place place) { return memories[place.memory] + place.offset; };
  const auto load = [&](Script::Place place) {
    Words words(place.size / 4);
    std::ranges::copy(std::as_bytes(std::span(start(place), words.size() * 4)),
                      writable_bytes_of(words).begin());
    return words;
  };

  for (const auto& [action, sources, target, value, alternative] : script.steps) {
    const auto store = [to = start(target)](const auto& items) {
      if (!items.empty()) std::memcpy(to, items.data(), bytes_of(items).size());
    };
    switch (action) {
      using enum Script::Action;
      case copy: store(std::span(start(sources[0]), target.size)); break;
      case fill: store(repeated(value, target.size)); break;
      case advance:
      case advance_by_address: store(advanced(load(target), value)); break;
      case combine:
        store(combined(load(sources[0]), load(sources[1]), target.size / 4, value));
        break;
      case add_terms: store(with_terms(load(target), load(sources[0]))); break;
      case choose_groups: store(Words{load(sources[0])[0] % 4, 1, 1}); break;
      case advance_indirectly: {
        const std::uint32_t reach = load(sources[0])[0] * kGroupSize * 4;
        store(advanced(load({target.memory, target.offset, std::min(target.size, reach)}), value));
        break;
      }
    }
  }
}

}  // namespace halyard::test
