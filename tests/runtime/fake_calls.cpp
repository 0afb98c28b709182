// The fake backend as the runtime sees it.
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>

#include "halyard/backend_array.hpp"
#include "halyard/format.hpp"
#include "runtime/fake_backend.hpp"

namespace halyard::test {
namespace {

using abi::Items;

FakeBackend* fake = nullptr;
thread_local int depth = 0;

constexpr std::array kShaderFormats{"spirv"};
constexpr HalyardDeviceInfo kDefaultInfo{.name = "Fake GPU",
                                         .vendor = "Nobody",
                                         .driver = "fake 1.0",
                                         .kind = HALYARD_DEVICE_OTHER,
                                         .robustness = HALYARD_ROBUSTNESS_BUFFER,
                                         .plan_parts = HALYARD_PLAN_SETS,
                                         .memory_size = 1 << 30,
                                         .max_buffer_size = 1 << 20,
                                         .max_storage_range = 1 << 16,
                                         .max_uniform_range = 1 << 10,
                                         .storage_alignment = 16,
                                         .uniform_alignment = 64,
                                         .max_storage_bindings = 4,
                                         .max_uniform_bindings = 4,
                                         .max_push_size = 128,
                                         .max_groups = {1000, 100, 10},
                                         .max_group_size = {128, 128, 64},
                                         .max_group_invocations = 128,
                                         .max_workgroup_memory = 1024,
                                         .min_subgroup_size = 8,
                                         .max_subgroup_size = 8,
                                         .max_subgroups_per_group = 4,
                                         .max_sets = 4};

constexpr std::array<HalyardFormatSupport, 2> kFakeFormats{
    {{std::to_underlying(Format::rgba8unorm), 31, 1 + 4},
     {std::to_underlying(Format::depth32float), HALYARD_FORMAT_SAMPLED | HALYARD_FORMAT_TARGET,
      1}}};

}  // namespace

struct FakeCalls {
  /// The span of one call: logs it, and holds the mutex.
  class Call {
   public:
    explicit Call(std::string_view name) : name_(name), lock_(fake->mutex_) {
      if (const auto hook = fake->hooks_.extract(name)) {
        lock_.unlock();
        hook.mapped()();
        lock_.lock();
      }
      ++depth;
      fake->calls_.push_back(name);
    }
    ~Call() { --depth; }

    std::unique_lock<std::mutex>& lock() { return lock_; }

    /// The failure that is due, if one is.
    HalyardStatus status(HalyardError* error) const {
      auto& failure = fake->failure_;
      const bool is_query = name_ == "poll" || name_ == "wait";
      const bool matches = failure.call.empty() ? !is_query : failure.call == name_;
      HalyardStatus status = fake->lost_ ? HALYARD_DEVICE_LOST : HALYARD_OK;
      if (failure.status != HALYARD_OK && matches && failure.skip-- == 0) {
        status = std::exchange(failure, {}).status;
      }
      if (status != HALYARD_OK) *std::ranges::copy(FakeBackend::kComplaint, error->message).out = 0;
      return status;
    }

   private:
    std::string_view name_;
    std::unique_lock<std::mutex> lock_;
  };

  template <class Handle>
  static FakeObject& add(std::uint32_t type, Handle** handle) {
    const auto object = std::make_shared<FakeObject>(FakeObject{.type = type});
    fake->objects_[object.get()] = object;
    *handle = reinterpret_cast<Handle*>(object.get());
    return *object;
  }

  static HalyardStatus create_instance(const HalyardInstanceDesc* desc, HalyardInstance** instance,
                                       HalyardError* error) {
    const Call call("create_instance");
    if (const auto status = call.status(error)) return status;
    fake->options.clear();
    for (const auto& [key, value] : Items<HalyardOption>(desc->options)) fake->options[key] = value;
    ++fake->instances_;
    *instance = reinterpret_cast<HalyardInstance*>(fake);
    return HALYARD_OK;
  }

  static void destroy_instance(HalyardInstance*) {
    const Call call("destroy_instance");
    EXPECT_LE(fake->devices_, --fake->instances_) << "an instance went before its device";
  }

  static HalyardArray list_devices(HalyardInstance*) {
    const Call call("list_devices");
    fake->info.capabilities = abi::array_of(fake->capabilities);
    fake->info.shader_formats = abi::array_of(kShaderFormats);
    return abi::array_of(std::span(&fake->info, 1));
  }

  static HalyardStatus open_device(HalyardInstance*, const HalyardDeviceDesc* desc,
                                   HalyardDevice** device, HalyardError* error) {
    const Call call("open_device");
    if (const auto status = call.status(error)) return status;
    EXPECT_EQ(++fake->devices_, 1) << "the fake serves one device at a time";
    fake->enabled.clear();
    for (const char* name : Items<const char*>(desc->capabilities))
      fake->enabled.emplace_back(name);
    fake->timelines_ = {};
    *device = reinterpret_cast<HalyardDevice*>(fake);
    return HALYARD_OK;
  }

  static void close_device(HalyardDevice*) {
    const Call call("close_device");
    EXPECT_EQ(fake->objects_.size(), 0U) << "objects have outlived their device";
    --fake->devices_;
  }

  static std::uint32_t query_heap(HalyardDevice*, std::uint32_t index, HalyardHeap* heap) {
    const Call call("query_heap");
    if (index > 0) return 0;
    heap->device_local = 1;
    heap->size = heap->budget = fake->info.memory_size;
    heap->usage = heap->buffer_bytes = fake->bytes_[0] + fake->bytes_[1] + fake->bytes_[2];
    return 1;
  }

  static HalyardStatus create_buffer(HalyardDevice*, const HalyardBufferDesc* desc,
                                     HalyardBufferInfo* info, HalyardError* error) {
    const Call call("create_buffer");
    if (const auto status = call.status(error)) return status;
    EXPECT_GT(desc->size, 0U) << desc->label;
    EXPECT_LE(desc->size, fake->info.max_buffer_size) << desc->label;
    FakeObject& buffer = add(HALYARD_OBJECT_BUFFER, &info->buffer);
    buffer.intent = desc->intent;
    buffer.bytes.assign(desc->size, 0xCD);
    const bool mapped = desc->intent != HALYARD_INTENT_DEVICE || fake->info.unified_memory;
    info->mapped = mapped && fake->maps ? buffer.bytes.data() : nullptr;
    info->address = reinterpret_cast<std::uintptr_t>(buffer.bytes.data());
    auto& peak = fake->peak_bytes_.at(desc->intent);
    peak = std::max(peak, fake->bytes_.at(desc->intent) += desc->size);
    return HALYARD_OK;
  }

  static HalyardStatus create_layout(HalyardDevice*, const HalyardLayoutDesc* desc,
                                     HalyardLayout** layout, HalyardError* error) {
    const Call call("create_layout");
    if (const auto status = call.status(error)) return status;
    EXPECT_TRUE(fake->info.plan_parts & HALYARD_PLAN_SETS);
    std::array<std::uint32_t, HALYARD_BINDING_STORAGE_TEXTURE + 1> places{};
    for (const HalyardPlace& place : Items<HalyardPlace>(desc->places)) ++places.at(place.kind);
    EXPECT_LE(places[HALYARD_BINDING_STORAGE_BUFFER], fake->info.max_storage_bindings);
    EXPECT_LE(places[HALYARD_BINDING_UNIFORM_BUFFER], fake->info.max_uniform_bindings);
    EXPECT_LE(desc->push_size, fake->info.max_push_size);
    add(HALYARD_OBJECT_LAYOUT, layout);
    return HALYARD_OK;
  }

  static HalyardStatus create_module(HalyardDevice*, const HalyardModuleDesc*,
                                     HalyardModule** module, HalyardError* error) {
    const Call call("create_module");
    if (const auto status = call.status(error)) return status;
    add(HALYARD_OBJECT_MODULE, module);
    return HALYARD_OK;
  }

  static HalyardStatus create_kernel(HalyardDevice*, const HalyardKernelDesc* desc,
                                     HalyardKernel** kernel, HalyardError* error) {
    const Call call("create_kernel");
    if (const auto status = call.status(error)) return status;
    if (fake->info.plan_parts & HALYARD_PLAN_SETS) {
      find_object(fake->objects_, desc->layout, HALYARD_OBJECT_LAYOUT);
    }
    find_object(fake->objects_, desc->module, HALYARD_OBJECT_MODULE);
    add(HALYARD_OBJECT_KERNEL, kernel);
    return HALYARD_OK;
  }

  static HalyardStatus create_texture(HalyardDevice*, const HalyardTextureDesc* desc,
                                      HalyardTextureInfo* info, HalyardError* error) {
    const Call call("create_texture");
    if (const auto status = call.status(error)) return status;
    add(HALYARD_OBJECT_TEXTURE, &info->texture);
    info->memory_size = 4ULL * desc->size[0] * desc->size[1] * desc->size[2];
    return HALYARD_OK;
  }

  static HalyardStatus create_view(HalyardDevice*, const HalyardViewDesc* desc, HalyardView** view,
                                   HalyardError* error) {
    const Call call("create_view");
    if (const auto status = call.status(error)) return status;
    const auto texture = find_object(fake->objects_, desc->texture, HALYARD_OBJECT_TEXTURE);
    add(HALYARD_OBJECT_VIEW, view).needs.push_back(texture);
    return HALYARD_OK;
  }

  static HalyardStatus create_sampler(HalyardDevice*, const HalyardSamplerDesc*,
                                      HalyardSampler** sampler, HalyardError* error) {
    const Call call("create_sampler");
    if (const auto status = call.status(error)) return status;
    add(HALYARD_OBJECT_SAMPLER, sampler);
    return HALYARD_OK;
  }

  static HalyardStatus create_render_pipeline(HalyardDevice*, const HalyardRenderPipelineDesc* desc,
                                              HalyardKernel** kernel, HalyardError* error) {
    const Call call("create_render_pipeline");
    if (const auto status = call.status(error)) return status;
    for (const HalyardShader& shader : Items<HalyardShader>(desc->shaders)) {
      find_object(fake->objects_, shader.module, HALYARD_OBJECT_MODULE);
    }
    add(HALYARD_OBJECT_KERNEL, kernel);
    return HALYARD_OK;
  }

  static HalyardStatus create_group(HalyardDevice*, const HalyardGroupDesc* desc,
                                    HalyardGroup** handle, HalyardCounters*, HalyardError* error) {
    const Call call("create_group");
    if (const auto status = call.status(error)) return status;
    EXPECT_TRUE(fake->info.plan_parts & HALYARD_PLAN_SETS);
    FakeObject& group = add(HALYARD_OBJECT_GROUP, handle);
    for (const HalyardDescriptor& descriptor : Items<HalyardDescriptor>(desc->descriptors)) {
      const auto& resource = Items<HalyardResource>(desc->resources)[descriptor.range.resource];
      if (resource.buffer != nullptr) {
        group.needs.push_back(find_object(fake->objects_, resource.buffer, HALYARD_OBJECT_BUFFER));
        continue;
      }
      const HalyardImage& image =
          Items<HalyardImage>(desc->images)[static_cast<std::uint32_t>(descriptor.range.offset)];
      EXPECT_TRUE(image.view != nullptr || image.sampler != nullptr);
      need_image(image, fake->objects_, group);
    }
    return HALYARD_OK;
  }

  static HalyardStatus create_recording(HalyardDevice*, std::uint32_t queue,
                                        HalyardRecording** recording, HalyardError* error) {
    const Call call("create_recording");
    if (const auto status = call.status(error)) return status;
    EXPECT_TRUE(queue == HALYARD_QUEUE_MAIN || std::ranges::count(fake->enabled, "transfer-queue"));
    add(HALYARD_OBJECT_RECORDING, recording).queue = queue;
    return HALYARD_OK;
  }

  static void destroy(HalyardDevice*, std::uint32_t type, void* handle) {
    const Call call("destroy");
    const auto object = find_object(fake->objects_, handle, type);
    EXPECT_EQ(object->pending_uses, 0U) << "an object of type " << type << " was destroyed in use";
    if (type == HALYARD_OBJECT_VIEW) {
      EXPECT_FALSE(object->needs.at(0)->destroyed) << "a texture went before its view";
    }
    object->destroyed = true;
    fake->bytes_.at(object->intent) -= object->bytes.size();
    fake->objects_.erase(handle);
  }

  static HalyardStatus record(HalyardDevice*, HalyardRecording* handle, const HalyardPlan* plan,
                              HalyardCounters*, HalyardError* error) {
    const Call call("record");
    const auto recording = find_object(fake->objects_, handle, HALYARD_OBJECT_RECORDING);
    EXPECT_EQ(recording->pending_uses, 0U) << "a pending recording was recorded again";
    recording->recorded = false;
    if (const auto status = call.status(error)) return status;
    copy_plan(*plan, fake->info.plan_parts & HALYARD_PLAN_DEPENDENCIES, fake->objects_, *recording);
    recording->recorded = true;
    recording->submissions = 0;
    return HALYARD_OK;
  }

  /// Follows only the commands that it is told of, so that one left out keeps its old buffer.
  static HalyardStatus rebind(HalyardDevice*, HalyardRecording* handle,
                              const HalyardRebindDesc* desc, HalyardCounters*,
                              HalyardError* error) {
    const Call call("rebind");
    const auto recording = find_object(fake->objects_, handle, HALYARD_OBJECT_RECORDING);
    EXPECT_EQ(recording->pending_uses, 0U) << "a pending recording was rebound";
    EXPECT_TRUE(std::exchange(recording->recorded, false) && recording->replayed);
    if (const auto status = call.status(error)) return status;
    const std::vector<FakeObject::Command> before = recording->commands;
    copy_plan(*desc->plan, fake->info.plan_parts & HALYARD_PLAN_DEPENDENCIES, fake->objects_,
              *recording);
    const std::vector<FakeObject::Command> after = std::exchange(recording->commands, before);
    for (const auto index : Items<std::uint32_t>(desc->commands))
      recording->commands.at(index) = after.at(index);
    recording->recorded = true;
    return HALYARD_OK;
  }

  static void use(const FakeObject::Ref& object, FakeBackend::Submission& submission) {
    EXPECT_FALSE(object->destroyed) << "a dead object of type " << object->type << " was submitted";
    ++object->pending_uses;
    submission.uses.push_back(object);
    for (const auto& needed : object->needs) use(needed, submission);
  }

  static std::uint64_t submitted(std::uint32_t queue) {
    return fake->timelines_.at(queue).reached + fake->timelines_.at(queue).pending.size();
  }

  static HalyardStatus submit(HalyardDevice*, const HalyardSubmitDesc* desc, HalyardError* error) {
    static std::atomic<int> submitting;
    EXPECT_EQ(submitting++, 0) << "submit was called twice at once";
    const Call call("submit");
    --submitting;
    if (const auto status = call.status(error)) return status;
    EXPECT_EQ(desc->signal.value, submitted(desc->signal.queue) + 1);
    FakeBackend::Submission submission;
    for (const HalyardPoint& wait : Items<HalyardPoint>(desc->waits)) {
      EXPECT_LE(wait.value, submitted(wait.queue));
      submission.waits.push_back(wait);
    }
    for (const void* handle : Items<const void*>(desc->recordings)) {
      const auto recording = find_object(fake->objects_, handle, HALYARD_OBJECT_RECORDING);
      EXPECT_TRUE(recording->recorded);
      EXPECT_EQ(recording->queue, desc->signal.queue);
      EXPECT_TRUE(++recording->submissions == 1 || recording->replayed);
      EXPECT_TRUE(!recording->timed || recording->pending_uses == 0) << "timed twice at once";
      submission.recordings.push_back(recording);
      use(recording, submission);
    }
    fake->timelines_.at(desc->signal.queue).pending.push_back(std::move(submission));
    return HALYARD_OK;
  }

  static HalyardStatus read_times(HalyardDevice*, HalyardRecording* handle, HalyardTimes* times,
                                  HalyardError* error) {
    const Call call("read_times");
    if (const auto status = call.status(error)) return status;
    const auto recording = find_object(fake->objects_, handle, HALYARD_OBJECT_RECORDING);
    EXPECT_TRUE(recording->timed && recording->pending_uses == 0)
        << "its times were not read in time";
    times->stamps = abi::array_of(recording->stamps);
    return HALYARD_OK;
  }

  static HalyardStatus read_clocks(HalyardDevice*, HalyardClocks* clocks, HalyardError*) {
    const Call call("read_clocks");
    *clocks = fake->clock.now();
    return fake->clock.calibrates ? HALYARD_OK : HALYARD_UNSUPPORTED;
  }

  static HalyardStatus poll(HalyardDevice*, std::uint32_t queue, std::uint64_t* value,
                            HalyardError* error) {
    const Call call("poll");
    if (const auto status = call.status(error)) return status;
    *value = fake->timelines_.at(queue).reached;
    return HALYARD_OK;
  }

  static HalyardStatus wait(HalyardDevice*, HalyardPoint point, std::uint64_t timeout_ns,
                            HalyardError* error) {
    Call call("wait");
    if (timeout_ns == UINT64_MAX) {
      ++fake->blocked_;
      fake->changed_.notify_all();
      fake->changed_.wait(call.lock(),
                          [&] { return !fake->held_ || fake->lost_ || fake->is_reached(point); });
      --fake->blocked_;
    }
    if (const auto status = call.status(error)) return status;
    EXPECT_LE(point.value, submitted(point.queue)) << "a wait for work that was never submitted";
    if (timeout_ns == UINT64_MAX) fake->run_until(point);
    return fake->is_reached(point) ? HALYARD_OK : HALYARD_TIMEOUT;
  }
};

FakeBackend::FakeBackend()
    : info(kDefaultInfo),
      graphics{.struct_size = sizeof(HalyardGraphicsInfo),
               .formats = abi::array_of(kFakeFormats),
               .max_texture_size = 1024,
               .max_texture_layers = 8,
               .max_sampled_textures = 4,
               .max_samplers = 4,
               .max_color_targets = 2,
               .max_vertex_buffers = 2,
               .max_vertex_attributes = 4} {
  info.graphics = &graphics;
  info.profiling = &clock.info;
  fake = this;
}

FakeBackend::~FakeBackend() {
  EXPECT_EQ(devices_, 0);
  EXPECT_EQ(instances_, 0);
  fake = nullptr;
}

bool FakeBackend::is_running() { return depth > 0; }

const HalyardBackend& FakeBackend::table() {
  static constexpr HalyardGraphics kGraphics{sizeof(HalyardGraphics), FakeCalls::create_texture,
                                             FakeCalls::create_view, FakeCalls::create_sampler,
                                             FakeCalls::create_render_pipeline};
  static constexpr HalyardProfiling kProfiling{sizeof(HalyardProfiling), FakeCalls::read_times,
                                               FakeCalls::read_clocks};
  static constexpr HalyardBackend kTable{.struct_size = sizeof(HalyardBackend),
                                         .abi_version = HALYARD_BACKEND_ABI_VERSION,
                                         .name = "fake",
                                         .create_instance = FakeCalls::create_instance,
                                         .destroy_instance = FakeCalls::destroy_instance,
                                         .list_devices = FakeCalls::list_devices,
                                         .open_device = FakeCalls::open_device,
                                         .close_device = FakeCalls::close_device,
                                         .query_heap = FakeCalls::query_heap,
                                         .create_buffer = FakeCalls::create_buffer,
                                         .create_module = FakeCalls::create_module,
                                         .create_kernel = FakeCalls::create_kernel,
                                         .create_recording = FakeCalls::create_recording,
                                         .destroy = FakeCalls::destroy,
                                         .record = FakeCalls::record,
                                         .submit = FakeCalls::submit,
                                         .poll = FakeCalls::poll,
                                         .wait = FakeCalls::wait,
                                         .create_layout = FakeCalls::create_layout,
                                         .create_group = FakeCalls::create_group,
                                         .rebind = FakeCalls::rebind,
                                         .graphics = &kGraphics,
                                         .profiling = &kProfiling};
  return kTable;
}

}  // namespace halyard::test
