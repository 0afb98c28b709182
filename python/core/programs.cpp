#include <functional>

#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

Program compile_graph(const TrackedDevice& self, GuardedGraph& graph, const nb::kwargs& fields) {
  const Field from(fields);
  const ProgramDesc desc{.label = from["label"].text(),
                         .max_recordings = from["max_recordings"],
                         .layouts = from["layouts"],
                         .profiler = from["profiler"].object<Profiler>()};
  return graph.lend([&](const Graph& lent) { return self.device.compile(lent, desc); });
}

Dict explain_graph(const TrackedDevice& self, GuardedGraph& graph) {
  const Explanation plan = graph.lend([&](const Graph& lent) { return self.device.explain(lent); });
  Dict dict;
  dict["counters"] = dict_of(plan.chosen);
  dict["levels"] = list_of(plan.levels, [](const Explanation::Level& level) {
    nb::object barrier = nb::none();
    if (const auto& it = level.barrier) {
      barrier = nb::make_tuple(it->earlier, it->later, std::to_underlying(it->hazard),
                               str_of(it->memory));
    }
    return nb::make_tuple(list_of(level.commands, std::identity()), barrier);
  });
  return dict;
}

Fence replay(TrackedDevice& self, const Program& program, nb::handle pairs) {
  const std::vector<SlotBinding> slots = slot_bindings_of(pairs);
  return self.latest = without_gil([&] { return self.device.submit(program, slots); });
}

Fence run_once(TrackedDevice& self, GuardedGraph& graph, const nb::kwargs& fields) {
  const Field from(fields);
  const std::vector<SlotBinding> slots = slot_bindings_of(from["slots"].value());
  const SubmitDesc desc{.profiler = from["profiler"].object<Profiler>()};
  return self.latest =
             graph.lend([&](const Graph& lent) { return self.device.submit(lent, slots, desc); });
}

}  // namespace

std::vector<SlotBinding> slot_bindings_of(nb::handle pairs) {
  std::vector<SlotBinding> slots;
  for (const nb::handle item : nb::cast<nb::list>(pairs)) {
    const auto pair = nb::cast<nb::tuple>(item);
    if (nb::isinstance<Slot>(pair[0])) {
      slots.emplace_back(nb::cast<const Slot&>(pair[0]), nb::cast<const Range&>(pair[1]));
    } else {
      slots.emplace_back(nb::cast<const TextureSlot&>(pair[0]), nb::cast<const Texture&>(pair[1]));
    }
  }
  return slots;
}

void define_programs(nb::module_& module, DeviceClass& device) {
  nb::class_<Program>(module, "Program").def("counters", [](const Program& self) {
    return dict_of(self.counters());
  });
  device.def("compile", compile_graph)
      .def("explain", explain_graph)
      .def("replay", replay)
      .def("run_once", run_once);
}

}  // namespace halyard::python
