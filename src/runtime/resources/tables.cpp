#include "runtime/resources/tables.hpp"

#include <algorithm>

#include "runtime/device/device.hpp"
#include "runtime/rules/layout_rules.hpp"

namespace halyard::detail {
namespace {

/// With more submissions in flight that each follow an update, the next one waits.
constexpr std::size_t kMostCopies = 8;

class ElementHolder final : public ImageHolder {
 public:
  ElementHolder(TableElement& element, const DeviceState& device)
      : element_(element), device_(device) {}

  Result<Viewed> hold(const TextureView& view) override {
    auto viewed = view_of_texture(view, device_);
    HALYARD_TRY(viewed);
    element_.texture = Internals::texture(view);
    HALYARD_TRY(element_.texture->check_lasts("a table"));
    return viewed;
  }
  Result<> hold(const std::shared_ptr<SamplerState>& sampler) override {
    if (sampler->device.get() != &device_) return other_device(sampler->name());
    element_.sampler = sampler;
    return {};
  }

 private:
  TableElement& element_;
  const DeviceState& device_;
};

Result<> set_element(const Binding& given, const BindingInfo& declared, DeviceState& device,
                     TableElement& element) {
  if (is_empty(given)) return {};
  HALYARD_TRY(check_sort(given, declared));
  if (is_buffer(declared.kind)) {
    const auto entry = buffer_entry(given, declared, device);
    HALYARD_TRY(entry);
    element.buffer = Internals::buffer(Internals::range(given));
    element.range = *entry;
    return {};
  }
  ElementHolder holder(element, device);
  const auto image = image_for(given, declared, device, holder);
  HALYARD_TRY(image);
  // Commands are checked against their samplers before the table's contents are known.
  if (declared.kind == BindingKind::sampled_texture && declared.numeric == Numeric::floating &&
      image->unfilterable != Format::none) {
    return fail(ErrorCode::binding_mismatch,
                {"the device cannot filter ", info_of(image->unfilterable).name,
                 ", so a table can hold it only together with a sampler"});
  }
  const auto view = element.texture->native->view(image->view);
  HALYARD_TRY(view);
  element.part = image->view;
  element.view = *view;
  return {};
}

}  // namespace

Tables::Tables(const BindGroupState& group) : group_(group), device_(*group.device), firsts_{0} {
  for (const LayoutEntry& entry : group.layout) {
    firsts_.push_back(firsts_.back() + (entry.table ? entry.array_size : 0));
  }
  elements_.resize(firsts_.back());
}

Result<> Tables::update(std::uint32_t binding, std::uint32_t first,
                        std::span<const Binding> elements) {
  const auto entry = std::ranges::find_if(
      group_.layout, [&](const LayoutEntry& it) { return it.table && it.binding == binding; });
  if (entry == group_.layout.end()) {
    return fail(ErrorCode::not_found, {"its layout has no table at binding ", binding});
  }
  if (first > entry->array_size || elements.size() > entry->array_size - first) {
    return fail(ErrorCode::out_of_range,
                {elements.size(), " elements from ", first, " reach outside the table of ",
                 entry->array_size, " at binding ", binding});
  }
  const BindingInfo declared = binding_for(*entry);
  std::vector<TableElement> fresh(elements.size());
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const Result<> set = set_element(elements[index], declared, device_, fresh[index]);
    if (!set) return fail({"element ", first + index, " of binding ", binding}, set.error());
  }

  const std::scoped_lock lock(mutex_);
  const std::uint32_t start = firsts_[entry - group_.layout.begin()] + first;
  for (Copy& copy : copies_) {
    copy.all_stale |= copy.stale.size() + fresh.size() > elements_.size();
    if (copy.all_stale) continue;
    for (std::uint32_t index = 0; index < fresh.size(); ++index)
      copy.stale.push_back(start + index);
  }
  current_ = nullptr;
  if (const std::shared_ptr<TableVersion> in_use = latest_.lock()) {
    const auto replaced = std::span(elements_).subspan(start, fresh.size());
    in_use->replaced_.insert(in_use->replaced_.end(), replaced.begin(), replaced.end());
  }
  std::ranges::move(fresh, elements_.begin() + start);
  return {};
}

Result<std::shared_ptr<const TableVersion>> Tables::current() {
  std::unique_lock lock(mutex_);
  if (const Copy* oldest = !current_ && copies_.size() >= kMostCopies ? oldest_copy() : nullptr) {
    const HalyardPoint idle{HALYARD_QUEUE_MAIN, oldest->idle_after};
    lock.unlock();  // `update` must not wait for the device.
    HALYARD_TRY(device_.queues.wait(idle));
    lock.lock();
  }
  HALYARD_TRY(check_none_destroyed());
  if (current_) return current_;

  const auto copy = take_idle_copy();
  HALYARD_TRY(copy);
  HALYARD_TRY(write(**copy));
  auto version = std::make_shared<TableVersion>();
  version->serial = ++serial_;
  version->set = (*copy)->set.get();
  version->set_id = (*copy)->id;
  for (std::uint32_t entry = 0; entry < group_.layout.size(); ++entry) {
    version->extents.push_back(group_.layout[entry].table ? extents_of(entry) : nullptr);
  }
  if (const std::shared_ptr<TableVersion> in_use = latest_.lock()) in_use->next_ = version;
  (*copy)->version = latest_ = version;
  (*copy)->idle_after = UINT64_MAX;
  return current_ = std::move(version);
}

std::vector<TableElement> Tables::elements_in(std::uint32_t entry) {
  const std::scoped_lock lock(mutex_);
  return {elements_.begin() + firsts_[entry], elements_.begin() + firsts_[entry + 1]};
}

Result<> Tables::check_none_destroyed() {
  const std::uint64_t destructions = device_.destruction.count();
  if (current_ && destructions == checked_destructions_) return {};
  for (std::size_t index = 0; destructions > 0 && index < elements_.size(); ++index) {
    const TableElement& element = elements_[index];
    if (element.buffer) HALYARD_TRY(element.buffer->check_not_destroyed());
    if (element.texture) HALYARD_TRY(element.texture->check_not_destroyed());
  }
  checked_destructions_ = destructions;
  return {};
}

Tables::Copy* Tables::oldest_copy() {
  Queues& queues = device_.queues;
  for (Copy& copy : copies_) {
    if (!copy.version.expired()) continue;
    copy.idle_after = std::min(copy.idle_after, queues.last_submitted(HALYARD_QUEUE_MAIN).value);
  }
  const auto oldest = std::ranges::min_element(copies_, {}, &Copy::idle_after);
  return oldest != copies_.end() && oldest->idle_after != UINT64_MAX ? &*oldest : nullptr;
}

Result<Tables::Copy*> Tables::take_idle_copy() {
  if (Copy* oldest = oldest_copy()) {
    const auto idle = device_.queues.poll({HALYARD_QUEUE_MAIN, oldest->idle_after});
    HALYARD_TRY(idle);
    if (*idle) return oldest;
  }
  auto set = write_layout_set(group_);
  HALYARD_TRY(set);
  return &copies_.emplace_back(std::move(*set), DeviceState::next_memory_id());
}

/// An empty element of combined textures still needs a sampler.
Result<HalyardSampler*> Tables::sampler_for(const TableElement& element, BindingKind kind) {
  if (element.sampler) return element.sampler->native.get();
  if (kind != BindingKind::combined_texture) return nullptr;
  if (!idle_sampler_) {
    const HalyardSamplerDesc desc{.struct_size = sizeof(HalyardSamplerDesc), .anisotropy = 1};
    auto made = device_.create<HalyardSampler>(&HalyardGraphics::create_sampler, &desc);
    HALYARD_TRY(made);
    idle_sampler_ = std::move(*made);
  }
  return idle_sampler_.get();
}

Result<> Tables::write(Copy& copy) {
  std::vector<HalyardElement> written;
  std::vector<HalyardResource> resources;
  std::vector<HalyardImage> images;
  const std::size_t count = copy.all_stale ? elements_.size() : copy.stale.size();
  for (std::uint32_t at = 0; at < count; ++at) {
    const std::uint32_t index = copy.all_stale ? at : copy.stale[at];
    const auto entry =
        static_cast<std::uint32_t>(std::ranges::upper_bound(firsts_, index) - firsts_.begin() - 1);
    const TableElement& element = elements_[index];
    const BindingKind kind = group_.layout[entry].kind;
    HalyardRange& range = written.emplace_back(entry, index - firsts_[entry]).range;
    if (is_buffer(kind)) {
      range = {plan::count(resources), element.range.offset, element.range.size};
      resources.push_back({.buffer = element.range.buffer});
    } else {
      const auto sampler = sampler_for(element, kind);
      HALYARD_TRY(sampler);
      range = {0, images.size(), 1};
      images.push_back({element.view, *sampler});
    }
  }
  HALYARD_TRY(device_.update_group({.struct_size = sizeof(HalyardGroupUpdateDesc),
                                    .group = copy.set.get(),
                                    .elements = abi::array_of(written),
                                    .resources = abi::array_of(resources),
                                    .images = abi::array_of(images)}));
  copy.stale.clear();
  copy.all_stale = false;
  return {};
}

std::shared_ptr<const plan::SortedExtents> Tables::extents_of(std::uint32_t entry) const {
  std::vector<plan::Extent> extents;
  for (std::uint32_t index = firsts_[entry]; index < firsts_[entry + 1]; ++index) {
    const TableElement& element = elements_[index];
    if (const BindGroupState::Entry& range = element.range; range.touched.size != 0) {
      const std::uint64_t begin = range.offset + range.touched.offset;
      extents.push_back({range.buffer_id, begin, begin + range.touched.size});
    } else if (element.texture) {
      for_each_run(element.texture->native->shape, element.part,
                   [&](std::uint64_t begin, std::uint64_t end) {
                     extents.push_back({element.texture->id, begin, end});
                   });
    }
  }
  return std::make_shared<plan::SortedExtents>(std::move(extents));
}

}  // namespace halyard::detail
