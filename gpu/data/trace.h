#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/buffer_trace.h"
#include "data/thread_set.h"
#include "data/typed_array.h"
#include "support/index_set.h"

namespace launchscope {

struct TracedBuffer {
    std::string name;
    Dim3 shape;
    bool output = false;
    TypedArray values;  ///< After the run. An unwritten output element has no meaningful value.
    std::optional<TypedArray> expected;  ///< The expected values, for an output that has a reference.
    BufferTrace accesses;

    IndexSet unwritten;  ///< Only for an output.
    IndexSet raced;      ///< Elements with a data race, whose value may come from any of the writers.
    IndexSet wrong;      ///< Written, but not with the expected value.
};

/// The kernel's printf output, in thread order.
struct PrintfOutput {
    struct Call {
        ThreadId thread = 0;
        std::string text;

        /// Orders the calls of one block as they ran. Only the interpreter sets it, and it is not serialised.
        uint64_t sequence = 0;

        bool operator==(const Call& other) const { return thread == other.thread && text == other.text; }
    };

    std::vector<Call> calls;  ///< The first kMaxPrintfCalls.
    uint64_t totalCalls = 0;

    bool operator==(const PrintfOutput&) const = default;
};

/// What one instrumented run of a launch did.
struct Trace {
    std::vector<TracedBuffer> buffers;  ///< In the order of the kernel's parameters.
    size_t output = 0;  ///< The first output: the buffer that is shown unless another is chosen.
    ThreadSet idle;     ///< Threads that attempted no access to global or shared memory.
    PrintfOutput printed;
};

}  // namespace launchscope
