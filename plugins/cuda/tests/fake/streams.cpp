// Streams, events and graphs.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <set>
#include <span>
#include <utility>

#include "state.hpp"

using namespace halyard::fake;

struct CUevent_st : Object {
  std::shared_ptr<bool> done = std::make_shared<bool>(true);
  bool timing = false;
  std::optional<std::chrono::steady_clock::time_point> time;
};

struct CUstream_st : Object {
  struct Work {
    std::function<void()> run;
    std::shared_ptr<bool> awaited{};
  };
  std::deque<Work> pending;
};

struct CUgraphNode_st {
  std::size_t index = 0;
  std::optional<Launch> launch;
  std::vector<std::size_t> dependencies;
  CUevent event = nullptr;
};

struct CUgraph_st : Object {
  std::deque<CUgraphNode_st> nodes;
};

struct CUgraphExec_st : Object {
  CUgraph source = nullptr;
  std::deque<CUgraphNode_st> nodes;
};

namespace halyard::fake {
namespace {

auto& streams() { return immortal<std::vector<CUstream>>(); }

std::size_t random_below(std::size_t limit) { return state().random() % limit; }

std::size_t pending_work() {
  std::size_t count = 0;
  for (CUstream stream : streams()) count += stream->pending.size();
  return count;
}

void make_progress(std::size_t steps) {
  if (steps == 0) return;
  if (std::exchange(controls().faulting, false)) {
    state().sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
    for (CUstream stream : streams()) stream->pending.clear();
    return;
  }
  expose_device_memory(true);
  while (steps > 0) {
    auto& pending = streams()[random_below(streams().size())]->pending;
    if (pending.empty() || (pending.front().awaited && !*pending.front().awaited)) continue;
    pending.front().run();
    pending.pop_front();
    --steps;
  }
  expose_device_memory(false);
}

CUresult poll(const std::function<bool()>& done) {
  if (!controls().paused && !done() && random_below(4) == 0) {
    make_progress(1 + random_below(pending_work()));
  }
  return done() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult enqueue(CUstream stream, CUstream_st::Work work) {
  alive(stream).pending.push_back(std::move(work));
  return CUDA_SUCCESS;
}

void happen(CUevent event) { alive(event).time = std::chrono::steady_clock::now(); }

void run_graph(const std::deque<CUgraphNode_st>& nodes) {
  std::vector<std::vector<std::size_t>> dependents(nodes.size());
  std::vector<std::size_t> unmet;
  std::vector<std::size_t> ready;
  for (const CUgraphNode_st& node : nodes) {
    for (const std::size_t earlier : node.dependencies) dependents[earlier].push_back(node.index);
    unmet.push_back(node.dependencies.size());
    if (unmet.back() == 0) ready.push_back(node.index);
  }
  while (!ready.empty()) {
    std::swap(ready[random_below(ready.size())], ready.back());
    const CUgraphNode_st& node = nodes[ready.back()];
    ready.pop_back();
    if (node.launch) node.launch->run();
    if (node.event != nullptr) happen(node.event);
    for (const std::size_t later : dependents[node.index]) {
      if (--unmet[later] == 0) ready.push_back(later);
    }
  }
}

std::size_t index_in(CUgraph graph, CUgraphNode node) {
  require(node->index < alive(graph).nodes.size() && &graph->nodes[node->index] == node,
          "a node must belong to the graph");
  return node->index;
}

CUresult add_node(CUgraphNode* out, CUgraph graph, std::span<const CUgraphNode> dependencies,
                  std::optional<Launch> launch, CUevent event = nullptr) {
  std::set<std::size_t> earlier;
  for (CUgraphNode node : dependencies) {
    require(earlier.insert(index_in(graph, node)).second, "dependencies must not repeat");
  }
  alive(graph).nodes.push_back(
      {graph->nodes.size(), std::move(launch), {earlier.begin(), earlier.end()}, event});
  return answer(out, &graph->nodes.back());
}

template <class T>
T* pointer(CUdeviceptr address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

void synchronise() {
  if (pending_work() != 0) ++controls().stalls;
  make_progress(pending_work());
}

}  // namespace halyard::fake

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUresult cuStreamCreate(CUstream* out, unsigned /*flags*/) {
  return call(Kind::context, [&] {
    create(out);
    streams().push_back(*out);
    return CUDA_SUCCESS;
  });
}
CUresult cuStreamDestroy(CUstream stream) {
  return call(Kind::release, [&] {
    require(alive(stream).pending.empty(), "work must end before the memory that it uses");
    std::erase(streams(), stream);
    return destroy(stream);
  });
}
CUresult cuStreamSynchronize(CUstream stream) {
  return call(Kind::release, [&] {
    if (!alive(stream).pending.empty()) synchronise();
    return CUDA_SUCCESS;
  });
}
CUresult cuStreamQuery(CUstream stream) {
  return call(Kind::context, [&] { return poll([&] { return alive(stream).pending.empty(); }); });
}
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned /*flags*/) {
  return call(Kind::context, [&] { return enqueue(stream, {[] {}, alive(event).done}); });
}

CUresult cuEventCreate(CUevent* out, unsigned flags) {
  return call(Kind::context, [&] {
    create(out);
    return answer(&(*out)->timing, (flags & CU_EVENT_DISABLE_TIMING) == 0);
  });
}
CUresult cuEventDestroy(CUevent event) {
  return call(Kind::release, [&] { return destroy(event); });
}
CUresult cuEventRecord(CUevent event, CUstream stream) {
  return call(Kind::context, [&] {
    alive(event).done = std::make_shared<bool>(false);
    event->time.reset();
    // An event may be destroyed before it happens.
    auto kept = std::static_pointer_cast<CUevent_st>(state().objects[event]);
    return enqueue(stream, {[kept, done = event->done] {
                     *done = true;
                     if (done == kept->done) kept->time = std::chrono::steady_clock::now();
                   }});
  });
}
CUresult cuEventElapsedTime(float* out, CUevent from, CUevent to) {
  return call(Kind::context, [&] {
    const auto start = alive(from).time;
    const auto end = alive(to).time;
    require(from->timing && to->timing, "events must be made for timing");
    if (!start || !end) return CUDA_ERROR_NOT_READY;
    return answer(out, std::chrono::duration<float, std::milli>(*end - *start).count());
  });
}
CUresult cuEventQuery(CUevent event) {
  return call(Kind::context, [&] { return poll([&] { return *alive(event).done; }); });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                        CUstream stream, void** arguments, void** extra) {
  return call(Kind::context, [&] {
    const Launch launch(
        {function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, arguments, extra});
    return enqueue(stream, {[launch] { launch.run(); }});
  });
}
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream stream) {
  return call(Kind::context, [&] {
    const auto check = [=] {
      const bool to_device = is_device_memory(to, size);
      require(is_device_memory(from, size) || to_device, "a copy between hosts would block");
    };
    check();
    return enqueue(stream, {[=] {
                     check();
                     std::memcpy(pointer<char>(to), pointer<char>(from), size);
                   }});
  });
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t size, CUstream stream) {
  return call(Kind::context, [&] {
    require(is_device_memory(to, size), "the copy must be to device memory");
    return enqueue(stream, {[=] { std::memcpy(pointer<char>(to), from, size); }});
  });
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t size, CUstream stream) {
  return call(Kind::context, [&] {
    require(is_device_memory(from, size), "the copy must be from device memory");
    return enqueue(stream, {[=] { std::memcpy(to, pointer<char>(from), size); }});
  });
}
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, std::size_t count, CUstream stream) {
  return call(Kind::context, [&] {
    require(to % 4 == 0 && is_device_memory(to, count * 4), "a memset needs aligned device memory");
    return enqueue(stream, {[=] { std::fill_n(pointer<unsigned>(to), count, value); }});
  });
}

CUresult cuGraphCreate(CUgraph* out, unsigned /*flags*/) {
  return call(Kind::context, [&] { return create(out); });
}
CUresult cuGraphDestroy(CUgraph graph) {
  return call(Kind::release, [&] { return destroy(graph); });
}
CUresult cuGraphAddKernelNode(CUgraphNode* out, CUgraph graph, const CUgraphNode* dependencies,
                              std::size_t count, const CUDA_KERNEL_NODE_PARAMS* params) {
  return call(Kind::context,
              [&] { return add_node(out, graph, {dependencies, count}, Launch(*params)); });
}
CUresult cuGraphAddEmptyNode(CUgraphNode* out, CUgraph graph, const CUgraphNode* dependencies,
                             std::size_t count) {
  return call(Kind::context, [&] { return add_node(out, graph, {dependencies, count}, {}); });
}
CUresult cuGraphAddEventRecordNode(CUgraphNode* out, CUgraph graph, const CUgraphNode* dependencies,
                                   std::size_t count, CUevent event) {
  return call(Kind::context,
              [&] { return add_node(out, graph, {dependencies, count}, {}, &alive(event)); });
}
CUresult cuGraphInstantiateWithFlags(CUgraphExec* out, CUgraph graph,
                                     unsigned long long /*flags*/) {
  return call(Kind::context, [&] {
    controls().last_graph.clear();
    for (const CUgraphNode_st& node : alive(graph).nodes) {
      const char* other = node.event != nullptr ? "event" : "";
      controls().last_graph.push_back({node.launch ? node.launch->name : other, node.dependencies});
    }
    create(out);
    (*out)->source = graph;
    return answer(&(*out)->nodes, graph->nodes);
  });
}
CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return call(Kind::release, [&] { return destroy(executable); });
}
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* params) {
  return call(Kind::context, [&] {
    auto& launch = executable->nodes[index_in(alive(executable).source, node)].launch;
    require(launch.has_value(), "only a kernel node has a kernel's parameters");
    return answer(&launch, Launch(*params));
  });
}
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return call(Kind::context, [&] {
    for (const CUgraphNode_st& node : alive(executable).nodes) {
      if (node.event != nullptr) alive(node.event).time.reset();
    }
    return enqueue(stream, {[nodes = executable->nodes] { run_graph(nodes); }});
  });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
