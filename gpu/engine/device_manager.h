#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "data/device.h"
#include "data/request.h"

namespace launchscope {

namespace cuda {
class CudaError;
class CudaBackend;
}  // namespace cuda

/// Enumerates the machine's GPUs on first use, and owns the context of the current one.
class DeviceManager {
public:
    DeviceManager();
    ~DeviceManager();

    const Machine& getMachine();

    /// Returns null if the interpreter is to run `request`. Throws InputError if it requires an unavailable
    /// GPU.
    const Device* selectDevice(const Request& request);

    /// Returns a message that explains why selectDevice(request) returned null.
    std::string getUnavailableReason(const Request& request);

    /// Throws CudaError.
    cuda::CudaBackend& open(const Device& device);

    bool isOpen() const { return backend_ != nullptr; }
    void close();

    /// Closes `device` after a CudaError. If its context is lost, disables it with `message` as the reason.
    /// Returns whether the context is lost.
    bool recoverFromError(const Device& device, const cuda::CudaError& error, const std::string& message);

    /// The context-loss message. The next completed run reports it, since a cancelled run is never displayed.
    std::string pendingContextLossMessage;

private:
    int resolveDeviceIndex(const Request& request);

    std::optional<Machine> machine_;
    std::unique_ptr<cuda::CudaBackend> backend_;
    std::map<int, std::string> lossReasons_;  ///< By device index.
};

}  // namespace launchscope
