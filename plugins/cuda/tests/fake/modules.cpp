// Modules and functions. Real code says what a kernel's parameters are, and its twin on the host
// runs in its place.
#include <elf.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <utility>

#include "state.hpp"

using namespace halyard::fake;

struct CUfunc_st : Object {
  std::string name;
  const HostKernel* twin = nullptr;
  int max_threads = kMaxThreads;
  int static_shared = 0;
  int max_dynamic_shared = 48 << 10;
};

struct CUmod_st : Object {
  std::string code;
  bool is_ptx = true;
  std::map<std::string, CUfunction> functions;
};

namespace halyard::fake {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

auto& twins() { return immortal<std::map<std::string, HostKernel>>(); }

/// The number after the first `mark`, if there is one.
std::optional<int> number_after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  if (at == kNowhere) return {};
  int number = 0;
  std::from_chars(text.data() + at + mark.size(), text.data() + text.size(), number);
  return number;
}

/// Of `.param .u64 a, .param .align 8 .b8 b[16]`.
std::vector<std::size_t> parameter_sizes(std::string_view list) {
  std::vector<std::size_t> sizes;
  for (std::size_t at = list.find(".param"); at != kNowhere; at = list.find(".param", at + 1)) {
    const std::string_view one = list.substr(at, list.find(',', at) - at);
    const std::string_view type = one.substr(one.find_first_of("0123456789"));
    sizes.push_back(number_after(one, "[").value_or(number_after(type, "").value_or(0) / 8));
  }
  return sizes;
}

void read_entry(std::string_view ptx, CUfunc_st& function) {
  const std::string_view head = ptx.substr(0, ptx.find('{'));
  require(parameter_sizes(head) == function.twin->sizes,
          "a kernel must have the same parameters in PTX and on the host");
  function.max_threads = number_after(head, ".maxntid ").value_or(kMaxThreads);
  const std::string_view body = ptx.substr(0, ptx.find(".entry", 1));
  if (const std::size_t at = body.find(".shared .align"); at != kNowhere) {
    function.static_shared =
        number_after(body.substr(at, body.find(';', at) - at), "[").value_or(0);
    function.max_dynamic_shared -= function.static_shared;
  }
}

/// Like the driver, it trusts an image to say where it ends.
CUresult read_image(const char* image, CUmod_st& module, std::string& log) {
  if (std::strncmp(image, ELFMAG, SELFMAG) == 0) {
    const auto& elf = *reinterpret_cast<const Elf64_Ehdr*>(image);
    module.code.assign(image, elf.e_shoff + (std::size_t{elf.e_shnum} * elf.e_shentsize));
    module.is_ptx = false;
  } else if (std::strncmp(image, "\x50\xed\x55\xba", 4) == 0) {  // A fat binary, with PTX in it.
    const std::string_view all(image + 16, reinterpret_cast<const std::uint64_t*>(image)[1]);
    module.code = all.substr(all.find(".version "));
  } else {
    module.code = image;
    if (number_after(module.code, ".version ") > 9) return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    // This is all the syntax that it checks.
    if (module.code.contains("\tbad;")) log = "ptxas error: unknown instruction 'bad'";
    if (number_after(module.code, ".target sm_") > controls().architecture) {
      log = "ptxas fatal: SM version specified by .target is higher than the device's";
    }
  }
  return log.empty() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX;
}

}  // namespace

bool add_twin(const char* name, HostKernel kernel) {
  return twins().emplace(name, std::move(kernel)).second;
}

Launch::Launch(const CUDA_KERNEL_NODE_PARAMS& params)
    : function(params.func),
      name(alive(function).name),
      shape{{params.gridDimX, params.gridDimY, params.gridDimZ},
            {params.blockDimX, params.blockDimY, params.blockDimZ},
            params.sharedMemBytes} {
  const auto& [grid, block, shared] = shape;
  require(volume(grid) != 0 && grid.x <= 0x7fffffff && grid.y <= 65535 && grid.z <= 65535,
          "a grid must not be empty, or over the limits");
  require(volume(block) != 0 && std::cmp_less_equal(volume(block), function->max_threads),
          "a block must fit its kernel");
  require(std::cmp_less_equal(shared, function->max_dynamic_shared),
          "large dynamic shared memory must be asked for");
  require(params.extra == nullptr && params.kern == nullptr, "the fake takes kernelParams only");
  for (const std::size_t size : function->twin->sizes) {
    arguments.emplace_back(static_cast<const char*>(params.kernelParams[arguments.size()]), size);
  }
}

void Launch::run() const {
  run_grid(shape, [&, twin = alive(function).twin] { twin->run(arguments.data()); });
}

}  // namespace halyard::fake

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUresult cuModuleLoadDataEx(CUmodule* out, const void* image, unsigned count, CUjit_option* options,
                            void** values) {
  return call(Kind::context, [&] {
    CUmod_st module;
    std::string log;
    const CUresult result = read_image(static_cast<const char*>(image), module, log);
    std::map<CUjit_option, void*> given;
    for (unsigned i = 0; i < count; ++i) given[options[i]] = values[i];
    (void)std::snprintf(static_cast<char*>(given[CU_JIT_ERROR_LOG_BUFFER]),
                        reinterpret_cast<std::size_t>(given[CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]),
                        "%s", log.c_str());
    if (result != CUDA_SUCCESS) return result;
    create(out);
    return answer(*out, module);
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return call(Kind::release, [&] {
    for (const auto& [name, function] : alive(module).functions) destroy(function);
    return destroy(module);
  });
}

CUresult cuModuleGetFunction(CUfunction* out, CUmodule module, const char* symbol) {
  return call(Kind::context, [&] {
    const std::string name = symbol;
    const std::size_t at =
        alive(module).code.find(module->is_ptx ? ".entry " + name + "(" : ".text." + name + '\0');
    if (at == kNowhere) return CUDA_ERROR_NOT_FOUND;
    CUfunction& function = module->functions[name];
    if (function == nullptr) {
      require(twins().contains(name), "a kernel's source must be compiled into the fake");
      create(&function);
      function->name = name;
      function->twin = &twins().at(name);
      if (module->is_ptx) read_entry(std::string_view(module->code).substr(at), *function);
    }
    return answer(out, function);
  });
}

CUresult cuFuncGetParamInfo(CUfunction function, std::size_t index, std::size_t* offset,
                            std::size_t* size) {
  return call(Kind::context, [&] {
    const std::vector<std::size_t>& sizes = alive(function).twin->sizes;
    if (index >= sizes.size()) return CUDA_ERROR_INVALID_VALUE;
    *offset = 0;
    for (std::size_t i = 0; i < index; ++i) *offset += (sizes[i] + 7) / 8 * 8;
    return answer(size, sizes[index]);
  });
}

CUresult cuFuncGetAttribute(int* out, CUfunction_attribute which, CUfunction function) {
  return call(Kind::context, [&] {
    const CUfunc_st& it = alive(function);
    switch (which) {
      case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return answer(out, it.max_threads);
      case CU_FUNC_ATTRIBUTE_NUM_REGS: return answer(out, std::min(65536 / it.max_threads, 255));
      case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return answer(out, it.static_shared);
      case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
      case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return answer(out, 0);
      case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        return answer(out, it.max_dynamic_shared);
      default: broken("the fake has no such attribute");
    }
  });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute which, int value) {
  return call(Kind::context, [&] {
    require(which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
                value + alive(function).static_shared <= kMaxShared,
            "static and dynamic shared memory together must fit the device");
    return answer(&function->max_dynamic_shared, value);
  });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
