#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/dim3.h"
#include "data/kernel_file.h"
#include "data/program_options.h"

namespace launchscope {

enum class HostMemory { Pageable, Pinned, Mapped };

/// Depth first issues a segment's uploads, kernel and download together. Breadth first issues each of the
/// three for all streams before the next.
enum class IssueOrder { Depth, Breadth };

enum class BackendChoice { Auto, Gpu, Cpu };

struct GridChoice {
    /// Empty for `auto`: as many blocks as cover each segment.
    std::optional<Dim3> blocks;

    bool operator==(const GridChoice&) const = default;
};

/// The user's launch settings. An empty setting takes the workload's default.
struct Request {
    std::string workload = "add";
    std::optional<KernelFile> file;         ///< If set, it runs instead of `workload`.
    std::optional<ProgramOptions> program;  ///< If set, the whole program of `file` runs, not one kernel.
    std::optional<Dim3> n;                  ///< Elements, or width x height.
    std::optional<Dim3> block;
    std::optional<GridChoice> grid;
    std::optional<uint64_t> streams;
    std::optional<uint64_t> segment;
    std::optional<HostMemory> memory;
    std::optional<IssueOrder> order;
    std::optional<uint64_t> work;     ///< Extra multiply-adds per element.
    std::vector<DataFilePtr> inputs;  ///< For the buffers that the kernel reads, in order. They set N.
    DataFilePtr
        expected;  ///< The expected contents of the first output. It replaces a workload's CPU reference.
    BackendChoice backend = BackendChoice::Auto;
    std::optional<int> device;  ///< Empty: the first GPU that is supported.
    std::string
        profile;  ///< The JSON text of the device profile for modelled times. If empty, the built-in one.
    std::string profilePath;     ///< The file that `profile` was read from. It is not serialised.
    bool timing = true;          ///< If false, only the trace is made.
    bool timelines = true;       ///< Whether timing also records the stream and SM timelines.
    bool cpuTimes = true;        ///< Whether timing also measures the CPU reference.
    bool recordedTimes = false;  ///< Without a GPU, prefer a built-in recording's times to the model's.

    bool operator==(const Request&) const = default;
};

}  // namespace launchscope
