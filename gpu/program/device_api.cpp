// Queries of the one device that a program sees.

#include <cuda_runtime_api.h>

#include "data/run_limits.h"
#include "metrics/occupancy.h"
#include "program/api_table.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope::program {

namespace {

struct DeviceAttribute {
    cudaDeviceAttr attribute;
    uint64_t value = 0;
    int cudaDeviceProp::* property = nullptr;
};

/// The clock rates and the bus width are an H100's, since a Device does not have them.
std::vector<DeviceAttribute> listDeviceAttributes(const Device& device) {
    using Properties = cudaDeviceProp;
    constexpr uint64_t kReservedSharedBytes = 1024;
    constexpr uint64_t kRegisterCount = 65'536;
    constexpr uint64_t kBusWidthBits = 5120;
    const LaunchLimits& limits = device.limits;
    const Occupancy singleWarpBlocks = computeOccupancy(device.architecture(), kWarpSize, {});
    const auto widen = [](auto value) { return static_cast<uint64_t>(value); };
    return {
        {cudaDevAttrMaxThreadsPerBlock, limits.threadsPerBlock, &Properties::maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimX, limits.block.x},
        {cudaDevAttrMaxBlockDimY, limits.block.y},
        {cudaDevAttrMaxBlockDimZ, limits.block.z},
        {cudaDevAttrMaxGridDimX, limits.grid.x},
        {cudaDevAttrMaxGridDimY, limits.grid.y},
        {cudaDevAttrMaxGridDimZ, limits.grid.z},
        {cudaDevAttrMaxSharedMemoryPerBlock, limits.sharedBytesPerBlock},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, limits.optInSharedBytesPerBlock},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, limits.optInSharedBytesPerBlock + kReservedSharedBytes},
        {cudaDevAttrReservedSharedMemoryPerBlock, kReservedSharedBytes},
        {cudaDevAttrTotalConstantMemory, 65'536},
        {cudaDevAttrMaxPitch, INT32_MAX},
        {cudaDevAttrTextureAlignment, 512},
        {cudaDevAttrWarpSize, kWarpSize, &Properties::warpSize},
        {cudaDevAttrMaxRegistersPerBlock, kRegisterCount, &Properties::regsPerBlock},
        {cudaDevAttrMaxRegistersPerMultiprocessor, kRegisterCount, &Properties::regsPerMultiprocessor},
        {cudaDevAttrMultiProcessorCount, widen(device.multiprocessors), &Properties::multiProcessorCount},
        {cudaDevAttrMaxThreadsPerMultiProcessor, widen(singleWarpBlocks.maxWarpCount) * kWarpSize,
         &Properties::maxThreadsPerMultiProcessor},
        {cudaDevAttrMaxBlocksPerMultiprocessor, widen(singleWarpBlocks.blocks),
         &Properties::maxBlocksPerMultiProcessor},
        {cudaDevAttrComputeCapabilityMajor, widen(device.major), &Properties::major},
        {cudaDevAttrComputeCapabilityMinor, widen(device.minor), &Properties::minor},
        {cudaDevAttrL2CacheSize, device.cacheBytes, &Properties::l2CacheSize},
        {cudaDevAttrAsyncEngineCount, widen(device.copyEngines), &Properties::asyncEngineCount},
        {cudaDevAttrGlobalMemoryBusWidth, kBusWidthBits, &Properties::memoryBusWidth},
        {cudaDevAttrMemoryClockRate, widen(device.peakBytesPerSecond * 8 / 2 / 1000) / kBusWidthBits},
        {cudaDevAttrClockRate, 1'980'000},
        {cudaDevAttrGpuOverlap, 1},
        {cudaDevAttrKernelExecTimeout, widen(device.drivesDisplay)},
        {cudaDevAttrCanMapHostMemory, 1, &Properties::canMapHostMemory},
        {cudaDevAttrConcurrentKernels, 1, &Properties::concurrentKernels},
        {cudaDevAttrUnifiedAddressing, 1, &Properties::unifiedAddressing},
        {cudaDevAttrManagedMemory, 1, &Properties::managedMemory},
        {cudaDevAttrConcurrentManagedAccess, 1, &Properties::concurrentManagedAccess},
        {cudaDevAttrHostRegisterSupported, 1, &Properties::hostRegisterSupported},
        {cudaDevAttrMemoryPoolsSupported, 1, &Properties::memoryPoolsSupported},
        {cudaDevAttrGlobalL1CacheSupported, 1, &Properties::globalL1CacheSupported},
        {cudaDevAttrLocalL1CacheSupported, 1, &Properties::localL1CacheSupported},
    };
}

/// Returns 0, which means "not supported", for every attribute that the table lacks.
int findDeviceAttribute(const Device& device, int attribute) {
    for (const DeviceAttribute& entry : listDeviceAttributes(device)) {
        if (entry.attribute == attribute) return static_cast<int>(entry.value);
    }
    return 0;
}

void requireDevice(Session& /*session*/, int index) {
    if (index != 0)
        throw ApiFailure{cudaErrorInvalidDevice,
                         formatText("There is no device {}: a program sees one device.", index),
                         "Use device 0."};
}

void getDeviceAttribute(Session& session, Address result, int attribute, int index) {
    requireDevice(session, index);
    session.storeResult(result, findDeviceAttribute(session.device, attribute));
}

void getDeviceProperties(Session& session, Address result, int index) {
    requireDevice(session, index);
    const Device& device = session.device;
    const auto get = [&](cudaDeviceAttr attribute) { return findDeviceAttribute(device, attribute); };
    cudaDeviceProp properties{};
    device.name.copy(properties.name, sizeof properties.name - 1);
    for (const DeviceAttribute& entry : listDeviceAttributes(device)) {
        if (entry.property != nullptr) properties.*entry.property = static_cast<int>(entry.value);
    }
    for (int axis = 0; axis < 3; ++axis) {
        properties.maxThreadsDim[axis] = findDeviceAttribute(device, cudaDevAttrMaxBlockDimX + axis);
        properties.maxGridSize[axis] = findDeviceAttribute(device, cudaDevAttrMaxGridDimX + axis);
    }
    properties.totalGlobalMem = device.memoryBytes;
    properties.sharedMemPerBlock = get(cudaDevAttrMaxSharedMemoryPerBlock);
    properties.sharedMemPerBlockOptin = get(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    properties.sharedMemPerMultiprocessor = get(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    properties.reservedSharedMemPerBlock = get(cudaDevAttrReservedSharedMemoryPerBlock);
    properties.totalConstMem = get(cudaDevAttrTotalConstantMemory);
    properties.memPitch = get(cudaDevAttrMaxPitch);
    properties.textureAlignment = get(cudaDevAttrTextureAlignment);
    session.storeResult(result, properties);
}

template <int Value>
void storeConstant(Session& session, Address result) {
    session.storeResult(result, Value);
}

void getPriorityRange(Session& session, Address leastResult, Address greatestResult) {
    for (const Address result : {leastResult, greatestResult}) {
        if (result != 0)
            session.storeResult(result, 0);  // That is CUDA's answer for a device without priorities.
    }
}

void setLimit(Session& session, int limit, uint64_t value) {
    session.limits[limit] = value;
}

void getLimit(Session& session, Address result, int limit) {
    session.storeResult(result, session.limits[limit]);
}

}  // namespace

void addDeviceApi(ApiTable& table) {
    table.addWithoutContext("cudaGetDeviceCount", storeConstant<1>);
    table.addWithoutContext("cudaGetDevice cudaChooseDevice cudaDeviceCanAccessPeer", storeConstant<0>);
    table.addWithoutContext("cudaRuntimeGetVersion cudaDriverGetVersion", storeConstant<CUDART_VERSION>);
    table.addWithoutContext("cudaDeviceGetAttribute", getDeviceAttribute);
    table.addWithoutContext("cudaGetDeviceProperties", getDeviceProperties);
    table.add("cudaSetDevice", requireDevice);
    table.add("cudaDeviceGetStreamPriorityRange", getPriorityRange);
    table.add("cudaDeviceSetLimit", setLimit);
    table.add("cudaDeviceGetLimit", getLimit);
    table.add(
        "cudaSetDeviceFlags cudaDeviceSetCacheConfig cudaDeviceSetSharedMemConfig cudaProfilerStart "
        "cudaProfilerStop",
        acceptHint);
}

}  // namespace launchscope::program
