#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "data/device.h"

namespace launchscope::model {

/// A factor at sizes from 4 KiB to 256 MiB, each four times the last.
struct SizeCurve {
    std::array<double, 9> knots{1, 1, 1, 1, 1, 1, 1, 1, 1};

    double interpolate(double bytes) const;
};

/// The model's parameters for one machine, in microseconds and bytes per microsecond. The defaults are only
/// the initial values of a fit.
struct Costs {
    // The host.
    double copyCall = 2.5;
    double launchCall = 3;
    double wake = 2;           ///< From the end of the device's work until a blocking call returns.
    double stagingRate = 1e4;  ///< Between pageable memory and the driver's pinned buffer.
    SizeCurve uploadStaging;   ///< By the copy's size.
    SizeCurve downloadStaging;
    SizeCurve coldStaging;  ///< By the size of all buffers, which may not fit the host's caches.
    double stagingCall = 1;

    // Between operations.
    double submission = 1;  ///< From an API call until the device receives the operation.
    double sameEngine = 1;  ///< The gap between consecutive operations of a stream.
    double otherEngine = 3;
    double blockedDownload = 2;  ///< Extra delay for a download that waited for its kernel.

    // The bus.
    double uploadSetUp = 2;
    SizeCurve uploadSetUpBySize;  ///< The driver has a separate path for small uploads.
    double downloadSetUp = 1.5;
    double uploadRate = 5e4;
    double downloadRate = 5e4;
    double uploadSlowdown = 0.3;  ///< While a download runs.
    double downloadSlowdown = 0.3;
    double mappedRate = 4.5e4;  ///< The rate of a kernel's reads while it also writes.
    double mappedLatency = 2;
    double mappedRequest = 0.001;  ///< For each 128-byte line that a warp accesses.
    double mappedStraddle = 0.5;   ///< The fraction of mappedRequest for a line added by misalignment.

    // Kernels.
    double kernelSetUp = 1;
    double eventPair = 2;  ///< The overhead of timing with CUDA events.
    double blockIssue = 0.0006;
    double memoryLatency = 1;
    double cacheLatency = 0.3;  ///< For data that has just been uploaded.
    double memoryRate = 3e6;
    double multiplyAddLatency = 0.002;
    double multiplyAddIssue = 0.00015;  ///< For each warp on one multiprocessor.
};

/// Returns each value in `costs` with its key in a profile file.
std::vector<std::pair<std::string, double*>> listNamedCosts(Costs& costs);

struct Profile {
    Device device;
    std::string host;  ///< The name of the host CPU.
    Costs costs;
};

std::string formatProfile(Profile profile);

/// Throws InputError.
Profile parseProfile(std::string_view text);

/// Returns the built-in profile.
const Profile& getDefaultProfile();

}  // namespace launchscope::model
