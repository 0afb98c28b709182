#include <functional>
#include <map>

#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

Program compile_graph(const Device& self, GuardedGraph& graph, const nb::kwargs& fields) {
  const Field from(fields);
  const std::uint8_t layouts = from["layouts"];  // Python spells "per-signature" its own way.
  const ProgramDesc desc{.label = from["label"].text(),
                         .max_recordings = from["max_recordings"],
                         .layouts = Layouts{layouts},
                         .profiler = from["profiler"].object<Profiler>()};
  return graph.lend([&](const Graph& lent) { return self.compile(lent, desc); });
}

Dict explain_graph(const Device& self, GuardedGraph& graph) {
  const Explanation plan = graph.lend([&](const Graph& lent) { return self.explain(lent); });
  Dict dict;
  dict["counters"] = dict_of(plan.chosen);
  dict["levels"] = list_of(plan.levels, [](const Explanation::Level& level) {
    nb::object barrier = nb::none();
    if (const auto& it = level.barrier) {
      barrier = nb::make_tuple(it->earlier, it->later, std::to_underlying(it->hazard),
                               str_of(it->memory));
    }
    const auto memory_of = [](const Explanation::Zeroing& it) { return str_of(it.memory); };
    return nb::make_tuple(list_of(level.commands, std::identity()), barrier,
                          list_of(level.zeroings, memory_of));
  });
  return dict;
}

Fence replay(const Device& self, const Program& program, nb::handle given, nb::handle names) {
  const std::vector<SlotBinding> slots = slot_bindings_of(given, names);
  return without_gil([&] { return self.submit(program, slots); });
}

Fence run_once(const Device& self, GuardedGraph& graph, const nb::kwargs& fields) {
  const Field from(fields);
  const std::vector<SlotBinding> slots =
      slot_bindings_of(from["slots"].value(), from["names"].value());
  const SubmitDesc desc{.profiler = from["profiler"].object<Profiler>()};
  return graph.lend([&](const Graph& lent) { return self.submit(lent, slots, desc); });
}

Fence run_all(const Device& self, const nb::kwargs& fields) {
  const Field from(fields);
  const std::vector<Field> pairs = from["graphs"].items();
  std::map<GuardedGraph*, GuardedGraph::Loan> loans;  // A graph may come twice.
  std::vector<std::vector<SlotBinding>> slots;
  std::vector<BoundGraph> graphs;
  for (const Field& pair : pairs) {
    auto& graph = nb::cast<GuardedGraph&>(pair.at(0).value());
    slots.push_back(slot_bindings_of(pair.at(1).value(), pair.at(2).value()));
    graphs.emplace_back(loans.try_emplace(&graph, graph).first->second.graph, slots.back());
  }
  const SubmitDesc desc{.profiler = from["profiler"].object<Profiler>()};
  return without_gil([&] { return self.submit_all(graphs, desc); });
}

/// Null unless that attribute is a T, which `object` then keeps alive.
template <class T>
const T* member(nb::handle object, nb::handle name) {
  const T* found = nullptr;
  return nb::try_cast(nb::getattr(object, name, nb::none()), found, false) ? found : nullptr;
}

nb::object slot_rules(const char* function) {
  return nb::module_::import_("halyard._program").attr(function);
}

}  // namespace

std::vector<SlotBinding> slot_bindings_of(nb::handle given, nb::handle names) {
  static const nb::handle native = PyUnicode_InternFromString("_native");
  static const nb::handle whole = PyUnicode_InternFromString("_whole_texture");
  static const nb::handle accepted = PyUnicode_InternFromString("_accepted");
  static const nb::handle dtype = PyUnicode_InternFromString("_dtype");
  if (given.is_none()) return {};
  const auto dict = nb::borrow<nb::dict>(
      nb::isinstance<nb::dict>(given) ? nb::borrow(given) : slot_rules("as_dict")(given));
  std::vector<SlotBinding> slots;
  slots.reserve(dict.size());
  for (const auto [written, value] : dict) {
    const nb::object key =
        nb::isinstance<nb::str>(written) ? nb::object(names[written]) : nb::borrow(written);
    if (const auto* slot = member<Slot>(key, native)) {
      if (const auto* range = member<Range>(value, native)) {
        slots.emplace_back(*slot, *range);
        if (!nb::getattr(key, accepted).is(nb::getattr(value, dtype))) key.attr("_accept")(value);
        continue;
      }
    } else if (const auto* texture_slot = member<TextureSlot>(key, native)) {
      if (const auto* texture = member<Texture>(value, whole)) {
        slots.emplace_back(*texture_slot, *texture);
        continue;
      }
    } else if (const auto* push_slot = member<PushSlot>(key, native)) {
      slots.emplace_back(*push_slot, *BorrowedBytes(key.attr("_bytes_of")(value)));
      continue;
    }
    slot_rules("refuse_slot")(key, value);
  }
  return slots;
}

void define_programs(nb::module_& module, DeviceClass& device) {
  nb::class_<Program>(module, "Program").def("counters", [](const Program& self) {
    // It waits for a thread that is submitting the Program, which may need the GIL to get on.
    return dict_of(without_gil([&] { return Result<Counters>(self.counters()); }));
  });
  device.def("compile", compile_graph)
      .def("explain", explain_graph)
      .def("replay", replay, nb::arg("program"), nb::arg("slots").none(), nb::arg("names"))
      .def("run_once", run_once)
      .def("run_all", run_all);
}

}  // namespace halyard::python
