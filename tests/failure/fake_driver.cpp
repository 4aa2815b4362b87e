#include "failure/fake_driver.h"

#include <cstring>
#include <utility>

#include <cupti.h>

#include "cuda/driver/driver.h"
#include "support/shared_library.h"
#include "support/text.h"

namespace launchscope {

FakeDriver& getFakeDriver() {
    static FakeDriver driver;
    return driver;
}

std::string FakeDriver::describeLeaks() const {
    std::string text = blocks.empty() ? "" : formatText("{} blocks of memory; ", blocks.size());
    for (const auto& [kind, count] : liveHandleCounts)
        text += count != 0 ? formatText("{} of {}; ", count, kind) : "";
    return misuseCount != 0 ? text + "misused memory" : text;
}

namespace {

CUresult getNextResult(std::string_view name) {
    FakeDriver& driver = getFakeDriver();
    const bool fails =
        name.find(driver.failingName) != std::string_view::npos && driver.callCount++ == driver.failAt;
    driver.hasFailed |= fails;
    return fails || (driver.hasFailed && driver.isSticky) ? driver.error : CUDA_SUCCESS;
}

using Functions = std::map<std::string, void*, std::less<>>;

/// Registers a function that may fail, and otherwise runs `Body`. If `destroys` is true, `Body` runs even on
/// failure.
template <class Body, class... Arguments>
void addFunction(Functions& functions, const char* name, CUresult (* /*type*/)(Arguments...), bool destroys) {
    static const std::pair properties{name, destroys};
    functions[name] = reinterpret_cast<void*>(+[](Arguments... arguments) {
        const FakeCall call;
        const CUresult outcome = getNextResult(properties.first);
        if (outcome == CUDA_SUCCESS || properties.second) Body{}(arguments...);
        return outcome;
    });
}

#define FAKE_AS(destroys, name, ...)                                                                    \
    {                                                                                                   \
        const auto body = __VA_ARGS__;                                                                  \
        addFunction<decltype(body)>(functions, LAUNCHSCOPE_QUOTE(name), decltype(&::name){}, destroys); \
    }
#define FAKE(name, ...) FAKE_AS(false, name, __VA_ARGS__)
#define FAKE_DESTROY(name, ...) FAKE_AS(true, name, __VA_ARGS__)

CUdeviceptr allocateBlock(size_t bytes) {
    std::vector<char> block(bytes);
    const auto address = reinterpret_cast<CUdeviceptr>(block.data());
    getFakeDriver().blocks[address] = std::move(block);
    return address;
}

void freeBlock(CUdeviceptr address) {
    getFakeDriver().misuseCount += getFakeDriver().blocks.erase(address) == 1 ? 0 : 1;
}

void* toHostPointer(CUdeviceptr address, size_t bytes) {
    const auto block = getFakeDriver().blocks.upper_bound(address);
    const bool inside = block != getFakeDriver().blocks.begin() &&
                        address + bytes <= std::prev(block)->first + std::prev(block)->second.size();
    getFakeDriver().misuseCount += inside || bytes == 0 ? 0 : 1;
    return reinterpret_cast<void*>(address);
}

void copyBytes(void* to, const void* from, size_t bytes) {
    if (bytes != 0) std::memcpy(to, from, bytes);
}

template <class Handle>
void makeHandle(const char* kind, Handle* handle) {
    ++getFakeDriver().liveHandleCounts[kind];
    *handle = reinterpret_cast<Handle>(&getFakeDriver());
}

int getAttribute(CUdevice_attribute attribute, CUdevice device) {
    switch (attribute) {
        case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
            return getFakeDriver().architectures.at(device) / 10;
        case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
            return getFakeDriver().architectures.at(device) % 10;
        case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return 49'152;
        case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return 1 << 30;
        case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE: return getFakeDriver().computeMode;
        default: return 1024;
    }
}

// clang-format off
void addDevices(Functions& functions) {
    FAKE(cuInit, [](auto...) {})
    FAKE(cuDriverGetVersion, [](int* version) { *version = getFakeDriver().version; })
    FAKE(cuDeviceGetCount, [](int* count) {
        *count = static_cast<int>(getFakeDriver().architectures.size());
    })
    FAKE(cuDeviceGet, [](CUdevice* device, int index) { *device = index; })
    FAKE(cuDeviceGetAttribute, [](int* value, auto... arguments) { *value = getAttribute(arguments...); })
    FAKE(cuDeviceGetName, [](char* name, auto...) { std::memcpy(name, "Fake GPU", sizeof "Fake GPU"); })
    FAKE(cuDeviceTotalMem, [](size_t* bytes, auto) { *bytes = getFakeDriver().freeBytes; })
    FAKE(cuDevicePrimaryCtxRetain, [](CUcontext* context, auto) { makeHandle("context", context); })
    FAKE_DESTROY(cuDevicePrimaryCtxRelease, [](auto) { --getFakeDriver().liveHandleCounts["context"]; })
    FAKE(cuCtxSetCurrent, [](auto) {})
    FAKE(cuCtxSynchronize, [] {})
    functions["cuGetErrorString"] = reinterpret_cast<void*>(+[](CUresult error, const char** text) {
        *text = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : nullptr;
        return CUDA_SUCCESS;
    });
}

void addMemory(Functions& functions) {
    FAKE(cuMemGetInfo, [](size_t* free, size_t* total) { *free = *total = getFakeDriver().freeBytes; })
    FAKE(cuMemAlloc, [](CUdeviceptr* address, size_t bytes) { *address = allocateBlock(bytes); })
    FAKE(cuMemHostAlloc, [](void** data, size_t bytes, auto) {
        *data = toHostPointer(allocateBlock(bytes), bytes);
    })
    FAKE_DESTROY(cuMemFree, [](CUdeviceptr address) { freeBlock(address); })
    FAKE_DESTROY(cuMemFreeHost, [](void* data) { freeBlock(reinterpret_cast<CUdeviceptr>(data)); })
    FAKE(cuMemHostGetDevicePointer, [](CUdeviceptr* to, void* data, auto) {
        *to = reinterpret_cast<CUdeviceptr>(data);
    })
    FAKE(cuMemcpyHtoD, [](auto to, auto from, size_t n) { copyBytes(toHostPointer(to, n), from, n); })
    FAKE(cuMemcpyHtoDAsync, [](auto to, auto from, size_t n, auto) {
        copyBytes(toHostPointer(to, n), from, n);
    })
    FAKE(cuMemcpyDtoH, [](auto to, auto from, size_t n) { copyBytes(to, toHostPointer(from, n), n); })
    FAKE(cuMemcpyDtoHAsync, [](auto to, auto from, size_t n, auto) {
        copyBytes(to, toHostPointer(from, n), n);
    })
    FAKE(cuMemcpyDtoDAsync, [](auto to, auto from, size_t n, auto) {
        copyBytes(toHostPointer(to, n), toHostPointer(from, n), n);
    })
    FAKE(cuMemsetD8Async, [](auto to, auto value, size_t n, auto) {
        std::memset(toHostPointer(to, n), value, n);
    })
}

void addQueues(Functions& functions) {
    FAKE(cuStreamCreate, [](CUstream* stream, auto) { makeHandle("stream", stream); })
    FAKE_DESTROY(cuStreamDestroy, [](auto) { --getFakeDriver().liveHandleCounts["stream"]; })
    FAKE(cuEventCreate, [](CUevent* event, auto) { makeHandle("event", event); })
    FAKE_DESTROY(cuEventDestroy, [](auto) { --getFakeDriver().liveHandleCounts["event"]; })
    FAKE(cuEventRecord, [](auto...) {})
    FAKE(cuEventQuery, [](auto) {})
    FAKE(cuEventSynchronize, [](auto) {})
    // So slow that one sample is enough.
    FAKE(cuEventElapsedTime, [](float* ms, auto...) { *ms = 10'000; })
    FAKE(cuLaunchKernel, [](auto...) {})
}

/// A module is a block of memory, which all its variables share.
CUresult loadModule(CUmodule* module, const void* ptx, unsigned /*count*/, CUjit_option* /*options*/,
                    void** values) {
    constexpr char kErrorLog[] = "ptxas error: Unknown modifier\nptxas fatal: Assembly aborted";
    const FakeCall call;
    getFakeDriver().lastPtx = static_cast<const char*>(ptx);
    if (getFakeDriver().rejectsPtx) std::memcpy(values[0], kErrorLog, sizeof kErrorLog);
    const CUresult outcome =
        getFakeDriver().rejectsPtx ? CUDA_ERROR_INVALID_PTX : getNextResult("cuModuleLoadDataEx");
    if (outcome == CUDA_SUCCESS) *module = reinterpret_cast<CUmodule>(allocateBlock(1 << 16));
    return outcome;
}

void addModules(Functions& functions) {
    functions["cuModuleLoadDataEx"] = reinterpret_cast<void*>(loadModule);
    FAKE_DESTROY(cuModuleUnload, [](CUmodule module) { freeBlock(reinterpret_cast<CUdeviceptr>(module)); })
    FAKE(cuModuleGetFunction, [](CUfunction* to, CUmodule module, auto) {
        *to = reinterpret_cast<CUfunction>(module);
    })
    FAKE(cuModuleGetGlobal, [](CUdeviceptr* to, auto, CUmodule module, auto) {
        *to = reinterpret_cast<CUdeviceptr>(module);
    })
    FAKE(cuFuncGetAttribute, [](int* value, auto...) { *value = 16; })
    FAKE(cuFuncSetAttribute, [](auto...) {})
    FAKE(cuOccupancyMaxActiveBlocksPerMultiprocessor, [](int* blocks, auto...) { *blocks = 1; })
}
// clang-format on

template <class... Arguments>
void* makeSucceedingStub(CUptiResult (* /*type*/)(Arguments...)) {
    return reinterpret_cast<void*>(+[](Arguments...) { return CUPTI_SUCCESS; });
}

/// It delivers no records.
void addCupti(Functions& functions) {
    functions["cuptiActivityEnable"] = reinterpret_cast<void*>(+[](CUpti_ActivityKind kind) {
        const FakeCall call;
        if (getFakeDriver().allowedCuptiKindCount == 0) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
        --getFakeDriver().allowedCuptiKindCount;
        getFakeDriver().liveHandleCounts[formatText("activity {}", int{kind})] = 1;
        return CUPTI_SUCCESS;
    });
    functions["cuptiActivityDisable"] = reinterpret_cast<void*>(+[](CUpti_ActivityKind kind) {
        const FakeCall call;
        getFakeDriver().allowedCuptiKindCount +=
            std::exchange(getFakeDriver().liveHandleCounts[formatText("activity {}", int{kind})], 0);
        return CUPTI_SUCCESS;
    });
    functions["cuptiActivityFlushAll"] = makeSucceedingStub(decltype(&cuptiActivityFlushAll){});
    functions["cuptiActivityGetNextRecord"] = makeSucceedingStub(decltype(&cuptiActivityGetNextRecord){});
    functions["cuptiActivityRegisterCallbacks"] =
        makeSucceedingStub(decltype(&cuptiActivityRegisterCallbacks){});
    functions["cuptiGetResultString"] = makeSucceedingStub(decltype(&cuptiGetResultString){});
    functions["cuptiGetTimestamp"] = makeSucceedingStub(decltype(&cuptiGetTimestamp){});
}

Functions& getFakeFunctions() {
    static Functions registry = [] {
        Functions functions;
        for (const auto add : {addDevices, addMemory, addQueues, addModules, addCupti}) add(functions);
        return functions;
    }();
    return registry;
}

}  // namespace

// The linker's --wrap gives these their names.
extern "C" {
void* realOpen(const char* file, int mode) asm("__real_dlopen");
void* realSymbol(void* library, const char* name) asm("__real_dlsym");
void* wrappedOpen(const char* file, int mode) asm("__wrap_dlopen");
void* wrappedSymbol(void* library, const char* name) asm("__wrap_dlsym");

void* wrappedOpen(const char* file, int mode) {
    const std::string name = std::filesystem::path(file).filename().string();
    if (getFakeDriver().missing.contains(name)) return nullptr;
    return name == kDriverFile || name == kCuptiFile ? &getFakeFunctions() : realOpen(file, mode);
}

void* wrappedSymbol(void* library, const char* name) {
    if (getFakeDriver().missing.contains(name)) return nullptr;
    return library == &getFakeFunctions() ? getFakeFunctions()[name] : realSymbol(library, name);
}
}

}  // namespace launchscope
