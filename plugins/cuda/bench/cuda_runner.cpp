// It shares the backend's table of functions and its owners, and none of its logic.
#include "cuda_runner.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "owner.hpp"

namespace halyard::bench {
namespace {

using cuda::Function;
using cuda::Owner;

struct Driver {
  cuda::Library library{"libcuda.so.1"};
  cuda::Functions cu{library};
  HALYARD_CUDA_FUNCTION(MemcpyHtoDAsync);
  HALYARD_CUDA_FUNCTION(MemcpyDtoHAsync);
  HALYARD_CUDA_FUNCTION(StreamQuery);
  cuda::Context context{cu, 0};
};

struct Memory {
  explicit Memory(const Driver& on, std::uint64_t bytes) : driver(on), size(bytes) {
    driver.cu.MemAlloc(&address, size);
  }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() { driver.context.release(driver.cu.MemFree, address); }

  const Driver& driver;
  std::uint64_t size;
  CUdeviceptr address = 0;
};

/// A kernel with its constants, which are all 32-bit.
struct Specialised {
  Specialised(const Driver& driver, const KernelSpec& spec) {
    const EntryPoint& entry = spec.shader.entry_point();
    const Variant& ptx = *std::ranges::find(entry.variants, "ptx", &Variant::format);
    const std::string text(reinterpret_cast<const char*>(ptx.code.data()), ptx.code.size());
    module = create(driver.context, driver.cu.ModuleLoadDataEx, driver.cu.ModuleUnload,
                    text.c_str(), 0, nullptr, nullptr);
    driver.cu.ModuleGetFunction(&function, module.get(), ptx.symbol.c_str());

    threads = entry.group_size[0].fixed;
    shared = entry.workgroup_memory.empty() ? 0 : 16;  // No kernel here has more than four sums.
    for (const ConstantInfo& constant : entry.constants) {
      const auto given = std::ranges::find(spec.constants, constant.name, &NamedConstant::name);
      constants.push_back(given != spec.constants.end()
                              ? given->value
                              : static_cast<std::uint32_t>(constant.default_bits));
      if (constant.name == "group_size") threads = constants.back();
    }
  }

  Owner<CUmodule> module;
  CUfunction function = nullptr;
  unsigned threads = 0;
  unsigned shared = 0;
  std::vector<std::uint32_t> constants;
};

/// One graph with an edge for each true dependency, or plain launches where nothing may be kept.
class CudaJob final : public Job {
 public:
  CudaJob(const Driver& driver, const Workload& workload)
      : driver_(driver),
        cu_(driver.cu),
        workload_(workload),
        stream_(
            create(driver.context, cu_.StreamCreate, cu_.StreamDestroy, CU_STREAM_NON_BLOCKING)) {
    for (const KernelSpec& spec : workload.kernels) kernels_.emplace_back(driver, spec);
    for (const BufferSpec& spec : workload.buffers) {
      const Memory& memory = *buffers_.emplace_back(std::make_unique<Memory>(driver, spec.size));
      if (spec.contents.empty()) continue;
      driver.MemcpyHtoDAsync(memory.address, spec.contents.data(), spec.size, stream_.get());
    }
    cu_.StreamSynchronize(stream_.get());
    if (workload.reuse != Reuse::bindings) build_graph();
  }

  void submit(std::size_t slot_set) override {
    if (!executable_) {
      for (const Step& step : workload_.steps) {
        const CUDA_KERNEL_NODE_PARAMS it = describe(step, 0);
        cu_.LaunchKernel(it.func, it.gridDimX, 1, 1, it.blockDimX, 1, 1, it.sharedMemBytes,
                         stream_.get(), it.kernelParams, nullptr);
      }
      return;
    }
    if (std::exchange(bound_, slot_set) != slot_set) {
      for (const auto& [step, node] : slot_users_) {
        const CUDA_KERNEL_NODE_PARAMS params = describe(*step, slot_set);
        cu_.GraphExecKernelNodeSetParams(executable_.get(), node, &params);
      }
    }
    cu_.GraphLaunch(executable_.get(), stream_.get());
  }

  bool poll() override {
    const CUresult result = driver_.StreamQuery.unchecked(stream_.get());
    if (result != CUDA_ERROR_NOT_READY) driver_.StreamQuery.check(result);
    return result == CUDA_SUCCESS;
  }

  void wait() override { cu_.StreamSynchronize(stream_.get()); }

  void read(BufferId buffer, std::span<std::uint32_t> words) override {
    driver_.MemcpyDtoHAsync(words.data(), buffers_[buffer]->address, words.size_bytes(),
                            stream_.get());
    wait();
  }

 private:
  /// Valid until the next call.
  CUDA_KERNEL_NODE_PARAMS describe(const Step& step, std::size_t slot_set) {
    Specialised& kernel = kernels_[step.kernel];
    pointers_.clear();
    for (const BufferId buffer : step.bind) {
      const Memory& memory = *buffers_[workload_.resolve(buffer, slot_set)];
      auto& binding = bindings_.at(pointers_.size());
      binding = {memory.address, memory.size};
      pointers_.push_back(&binding);
    }
    for (std::uint32_t& constant : kernel.constants) pointers_.push_back(&constant);
    return {kernel.function, step.groups,     1, 1, kernel.threads, 1, 1,
            kernel.shared,   pointers_.data()};
  }

  /// In these workloads nothing is written after it is read, so a step follows only writers.
  void build_graph() {
    graph_ = create(driver_.context, cu_.GraphCreate, cu_.GraphDestroy, 0);
    std::vector<CUgraphNode> writers(buffers_.size());
    for (const Step& step : workload_.steps) {
      std::vector<CUgraphNode> after;
      for (const BufferId buffer : step.bind) {
        if (writers[buffer] != nullptr) after.push_back(writers[buffer]);
      }
      const CUDA_KERNEL_NODE_PARAMS params = describe(step, 0);
      CUgraphNode node = nullptr;
      cu_.GraphAddKernelNode(&node, graph_.get(), after.data(), after.size(), &params);
      const EntryPoint& entry = workload_.kernels[step.kernel].shader.entry_point();
      for (std::size_t i = 0; i < step.bind.size(); ++i) {
        if (writes(entry.bindings[i].access)) writers[step.bind[i]] = node;
      }
      if (workload_.uses_slot(step)) slot_users_.emplace_back(&step, node);
    }
    executable_ = create(driver_.context, cu_.GraphInstantiateWithFlags, cu_.GraphExecDestroy,
                         graph_.get(), 0);
  }

  const Driver& driver_;
  const cuda::Functions& cu_;
  const Workload& workload_;
  Owner<CUstream> stream_;
  std::vector<Specialised> kernels_;
  std::vector<std::unique_ptr<Memory>> buffers_;
  Owner<CUgraph> graph_;
  Owner<CUgraphExec> executable_;
  std::vector<std::pair<const Step*, CUgraphNode>> slot_users_;
  std::size_t bound_ = 0;
  std::array<std::array<std::uint64_t, 2>, 3> bindings_{};
  std::vector<void*> pointers_;
};

class CudaRunner final : public Runner {
 public:
  std::string_view name() const override { return "hand-written CUDA"; }
  std::unique_ptr<Job> load(const Workload& workload) override {
    return std::make_unique<CudaJob>(driver_, workload);
  }

 private:
  Driver driver_;
  cuda::Current current_{driver_.context};  ///< Once, as in a program that has one device.
};

}  // namespace

std::unique_ptr<Runner> open_cuda_runner() { return std::make_unique<CudaRunner>(); }

}  // namespace halyard::bench
