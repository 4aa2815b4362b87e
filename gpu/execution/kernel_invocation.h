#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "data/launch.h"
#include "data/run_limits.h"
#include "data/typed_array.h"
#include "support/index_set.h"

namespace launchscope {

namespace ptx {
struct Kernel;
}

struct KernelBuffer {
    std::string name;
    Dim3 shape;
    TypedArray initial;
    bool input = true;    ///< Uploaded before the kernel. Any other buffer starts as zeros.
    bool output = false;  ///< Downloaded after it. Every buffer that the kernel may write is one.

    uint64_t bytes() const { return shape.volume() * getElementSize(initial.type); }
};

/// A pointer to the first element of the running segment, plus `byteOffset`.
struct BufferArgument {
    size_t buffer = 0;       ///< Index into KernelInvocation::buffers.
    int64_t byteOffset = 0;  ///< The pointer may lie outside the buffer, as in CUDA.
};

/// The running segment's element count, as wide as the parameter.
struct LengthArgument {};

/// The launch's extra work for each element.
struct WorkArgument {};

/// The bytes of a scalar, or of a struct passed by value.
using ValueArgument = std::vector<std::byte>;

/// A struct passed by value, some of whose fields point at buffers.
struct StructArgument {
    ValueArgument bytes;
    std::vector<std::pair<uint64_t, BufferArgument>> pointers;  ///< Each with its byte offset in the struct.
};

using Argument = std::variant<BufferArgument, LengthArgument, WorkArgument, ValueArgument, StructArgument>;

/// All that a back end needs to run a valid launch.
struct KernelInvocation {
    std::shared_ptr<const ptx::Kernel> kernel;
    Launch launch;
    std::vector<KernelBuffer> buffers;
    std::vector<Argument> arguments;  ///< One for each parameter.

    /// The maximum number of backward branches per thread. A thread that takes more is reported as
    /// LoopLimitExceeded.
    uint64_t loopBudget = uint64_t{1} << 22;

    // These apply to a launch of a whole program.
    /// The buffers that hold __device__ variables between launches, by the variable's PTX name.
    std::map<std::string, uint64_t> variableBuffers;
    /// The contents of __constant__ variables that the host has written, by PTX name.
    std::map<std::string, std::vector<std::byte>> constants;
    /// A pointer of unknown origin, such as one that is loaded from memory, may access any buffer.
    bool allowsIndirectAccess = false;
    // These affect only the checks and the output, so they are not serialised.
    std::map<uint64_t, IndexSet> uninitializedBytes;  ///< By buffer. Reading them is a fault.
    std::set<std::string> uninitializedConstants;     ///< By PTX name. Reading one is a fault.
    uint64_t maxPrintfCalls = kMaxPrintfCalls;
};

}  // namespace launchscope
