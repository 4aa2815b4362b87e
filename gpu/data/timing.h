#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace launchscope {

/// Where a time comes from. It is shown wherever the time is.
enum class TimeSource { Measured, Recorded, Modelled };

struct Timing {
    double ms = 0;     ///< The median.
    double lowMs = 0;  ///< The spread: first and third quartile.
    double highMs = 0;
    int samples = 0;
    std::optional<double> firstMs;  ///< The warm-up run, which is not among the samples.
    TimeSource source = TimeSource::Measured;
};

/// A member is empty if its time is unknown or has not been measured yet.
struct Timings {
    std::optional<Timing> cpuSerial;
    std::optional<Timing> cpuParallel;

    /// The kernels alone, with their data on the device and a cold cache.
    std::optional<Timing> gpuKernel;

    /// The copies alone. Mapped memory has none.
    std::optional<Timing> gpuUpload;
    std::optional<Timing> gpuDownload;

    /// Host memory to host memory. Less than the sum of the parts where streams overlap them.
    std::optional<Timing> gpuTotal;

    /// A caveat to show with the times, such as that the kernel was timed without its printf.
    std::string note;
};

struct TimingKind {
    std::optional<Timing> Timings::* field;
    std::string_view key;  ///< In JSON and CSV.
    std::string_view label;
};

constexpr auto kTimingKinds = std::to_array<TimingKind>({
    {&Timings::cpuSerial, "cpu_serial", "CPU, one thread"},
    {&Timings::cpuParallel, "cpu_parallel", "CPU, all cores"},
    {&Timings::gpuUpload, "gpu_upload", "GPU, uploads alone"},
    {&Timings::gpuKernel, "gpu_kernel", "GPU, kernel alone"},
    {&Timings::gpuDownload, "gpu_download", "GPU, downloads alone"},
    {&Timings::gpuTotal, "gpu_total", "GPU, end to end"},
});

}  // namespace launchscope
