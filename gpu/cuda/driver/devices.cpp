#include "cuda/driver/devices.h"

#include <algorithm>
#include <array>

#include "cuda/driver/driver.h"
#include "support/text.h"

namespace launchscope::cuda {
namespace {

Device describeDevice(int index) {
    CUdevice handle = 0;
    LAUNCHSCOPE_CU(cuDeviceGet, &handle, index);
    const auto getAttribute = [&](CUdevice_attribute attribute) {
        int value = 0;
        LAUNCHSCOPE_CU(cuDeviceGetAttribute, &value, attribute, handle);
        return value;
    };
    const auto getSize = [&](CUdevice_attribute attribute) {
        return static_cast<uint64_t>(getAttribute(attribute));
    };
    std::array<char, 256> name{};
    LAUNCHSCOPE_CU(cuDeviceGetName, name.data(), name.size() - 1, handle);
    size_t memory = 0;
    LAUNCHSCOPE_CU(cuDeviceTotalMem, &memory, handle);

    // The clock is in kHz and the bus in bits, with two transfers a cycle.
    const double peak = 2e3 * getAttribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                        getAttribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
    return {
        .index = index,
        .name = name.data(),
        .major = getAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        .minor = getAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        .memoryBytes = memory,
        .multiprocessors = getAttribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .cacheBytes = getSize(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
        .copyEngines = getAttribute(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT),
        .peakBytesPerSecond = peak,
        .drivesDisplay = getAttribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0,
        .limits = {
            .threadsPerBlock = getSize(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            .block = {getSize(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                      getSize(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                      getSize(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
            .grid = {getSize(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), getSize(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                     getSize(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
            .sharedBytesPerBlock = getSize(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
            .optInSharedBytesPerBlock = getSize(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)}};
}

std::string describeDriverFailure(const CudaError& error) {
    switch (error.getCode()) {
        case CUDA_ERROR_NO_DEVICE: return "The NVIDIA driver finds no GPU.";
        case CUDA_ERROR_STUB_LIBRARY:
            return formatText(
                "The {} that was found is the CUDA Toolkit's stub, not a driver. Remove its directory from "
                "the "
                "library path.",
                kDriverFile);
        case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
            return "The NVIDIA driver's library and kernel module differ in version. After an update, "
                   "restart the machine.";
        default: return formatText("The NVIDIA driver offers no GPU ({}).", error.what());
    }
}

}  // namespace

bool isSupported(const Device& device) {
    return device.architecture() >= 75;
}

std::string describeUnsupportedDevice(const Device& device) {
    return formatText("The {} has compute capability {}.{}, and CUDA 13 needs 7.5 or newer.", device.name,
                      device.major, device.minor);
}

void findGpus(Machine& machine) try {
    LAUNCHSCOPE_CU(cuInit, 0);
    int count = 0;
    LAUNCHSCOPE_CU(cuDeviceGetCount, &count);
    if (count == 0) throw CudaError(CUDA_ERROR_NO_DEVICE, "");
    std::vector<Device> gpus(count);
    for (int index = 0; index < count; ++index) gpus[index] = describeDevice(index);
    if (std::ranges::any_of(gpus, isSupported)) {
        machine.gpus = std::move(gpus);
    } else {
        machine.noGpuReason = describeUnsupportedDevice(std::ranges::max(gpus, {}, &Device::architecture));
    }
} catch (const LibraryUnusable& unusable) {
    machine.noGpuReason = formatText("The NVIDIA driver cannot be used: {}.", unusable.what());
} catch (const LibraryMissing& missing) {
    machine.noGpuReason = formatText("This machine has no NVIDIA driver ({}).", missing.what());
} catch (const CudaError& error) {
    machine.noGpuReason = describeDriverFailure(error);
}

}  // namespace launchscope::cuda
