#include "engine/device_manager.h"

#include "cuda/cuda_backend.h"
#include "cuda/driver/devices.h"
#include "engine/processor.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

/// Returns whether `error` is transient: another process has filled or locked the device.
bool mayOpenLater(const cuda::CudaError& error) {
    return error.getCode() == CUDA_ERROR_OUT_OF_MEMORY || error.getCode() == CUDA_ERROR_DEVICE_UNAVAILABLE;
}

}  // namespace

DeviceManager::DeviceManager() = default;
DeviceManager::~DeviceManager() = default;

const Machine& DeviceManager::getMachine() {
    if (!machine_) {
        machine_ = Machine{.cpu = describeProcessor()};
        cuda::findGpus(*machine_);
    }
    return *machine_;
}

int DeviceManager::resolveDeviceIndex(const Request& request) {
    const std::vector<Device>& gpus = getMachine().gpus;
    const auto supported = std::ranges::find_if(gpus, cuda::isSupported);
    return request.device.value_or(supported == gpus.end() ? 0 : supported->index);
}

const Device* DeviceManager::selectDevice(const Request& request) {
    if (request.backend == BackendChoice::Cpu) return nullptr;
    const std::vector<Device>& gpus = getMachine().gpus;
    const int index = resolveDeviceIndex(request);
    if ((gpus.empty() && index == 0) || lossReasons_.contains(index)) {
        if (request.backend == BackendChoice::Gpu)
            throw InputError("A GPU was requested. " + getUnavailableReason(request));
        return nullptr;
    }
    if (index < 0 || index >= std::ssize(gpus)) {
        throw InputError(formatText("There is no device {}: this machine has {}, counted from 0.", index,
                                    formatCount(gpus.size(), "GPU")));
    }
    if (!cuda::isSupported(gpus[index]))
        throw InputError(cuda::describeUnsupportedDevice(gpus[index]) + " Choose another device.");
    return &gpus[index];
}

std::string DeviceManager::getUnavailableReason(const Request& request) {
    if (request.backend == BackendChoice::Cpu) return "The CPU back end was chosen.";
    const auto lost = lossReasons_.find(resolveDeviceIndex(request));
    return lost != lossReasons_.end() ? lost->second : getMachine().noGpuReason;
}

cuda::CudaBackend& DeviceManager::open(const Device& device) {
    if (!backend_ || backend_->getDevice().index != device.index) {
        backend_.reset();
        backend_ = std::make_unique<cuda::CudaBackend>(device);
    }
    return *backend_;
}

void DeviceManager::close() {
    backend_.reset();
}

bool DeviceManager::recoverFromError(const Device& device, const cuda::CudaError& error,
                                     const std::string& message) {
    const bool isLost =
        backend_ ? cuda::getDriver().cuCtxSynchronize() != CUDA_SUCCESS : !mayOpenLater(error);
    close();
    if (isLost) {
        lossReasons_[device.index] = message;
        pendingContextLossMessage =
            message + " The interpreter runs all kernels until the program is restarted.";
    }
    return isLost;
}

}  // namespace launchscope
