#include <sstream>

#include "halyard/profile_report.hpp"
#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

AnyList zones_of(const Profile& self) {
  const AnyList labels = list_of(self.labels, str_of);
  const LaneLayout layout = without_gil([&] { return assign_lanes(self); });
  const AnyList lanes =
      list_of(layout.lanes, [](const Lane& it) { return str_of(halyard::name_of(it)); });
  return list_of(layout.places, [&](const LaneLayout::Place& place) {
    const Zone& zone = self.zones[place.zone];
    const nb::object scope = zone.scope == kNoIndex ? nb::object(nb::str("")) : labels[zone.scope];
    return nb::make_tuple(labels[zone.label], name_of(zone.kind), zone.start, zone.end, scope,
                          lanes[place.lane], zone.submission, zone.groups, zone.bytes);
  });
}

Dict summary_of(const Profile& self) {
  const ProfileSummary summary = without_gil([&] { return summarize(self); });
  Dict dict;
  dict["labels"] = list_of(summary.labels, [](const LabelSummary& it) {
    return nb::make_tuple(str_of(it.label), name_of(it.kind), it.on_host, it.count, it.total,
                          it.median, it.p95, it.share, it.groups, it.bytes);
  });
  dict["span"] = summary.span;
  dict["busy"] = summary.busy;
  dict["concurrency"] = summary.concurrency;
  const IdleTime& idle = summary.idle;
  dict["idle"] =
      nb::make_tuple(idle.within_submissions, idle.waiting_for_host, idle.between_submissions);
  return dict;
}

template <class Write>
nb::str written(const Write& write) {
  std::ostringstream out;
  without_gil([&] { return write(out); });
  return str_of(out.view());
}

Profile merge_profiles(const AnyList& parts) {
  Profile all;
  for (const nb::handle part : parts) {
    value_of(merge(all, nb::cast<const Profile&>(part)));
  }
  return all;
}

Profiler create_profiler(const Device& self, const nb::kwargs& fields) {
  const Field from(fields);
  const ProfilerDesc desc{
      .mode = from["mode"], .max_zones = from["max_zones"], .host_zones = from["host_zones"]};
  return without_gil([&] { return self.create_profiler(desc); });
}

}  // namespace

void define_profiles(nb::module_& module, DeviceClass& device) {
  nb::class_<Profile>(module, "Profile")
      .def_ro("dropped", &Profile::dropped)
      .def("mode", [](const Profile& self) { return name_of(self.mode); })
      .def("notes", [](const Profile& self) { return list_of(self.notes, str_of); })
      .def("zones", zones_of)
      .def("summary", summary_of)
      .def("table",
           [](const Profile& self) {
             return written([&](std::ostream& out) { return write_table(out, self); });
           })
      .def("trace",
           [](const Profile& self, const char* name) {
             return written([&](std::ostream& out) { return write_trace(out, self, {name}); });
           })
      .def("timeline", [](const Profile& self, const char* title) {
        return written([&](std::ostream& out) { return write_timeline(out, self, {title}); });
      });
  nb::class_<HostScope>(module, "HostScope").def("end", [](HostScope& self) { self = {}; });
  nb::class_<Profiler>(module, "Profiler")
      .def("collect",
           [](const Profiler& self) { return without_gil([&] { return self.collect(); }); })
      .def("scope", [](const Profiler& self, nb::handle label) {
        return self.scope(Field(label, "label").text());
      });
  module.def("merge_profiles", merge_profiles);
  device.def("create_profiler", create_profiler);
}

}  // namespace halyard::python
