#include "gpu/interpreter/test_helpers.h"

#include <algorithm>

#include "compiler/nvrtc.h"
#include "data/names.h"
#include "support/text.h"

namespace launchscope::interpreter {

std::shared_ptr<const ptx::Kernel> compileKernel(const std::string& source) {
    const compile::Ptx compiled = compile::compileToPtx({.text = source, .kernels = {"k"}});
    return std::make_shared<ptx::Kernel>(ptx::loadKernel(compiled.text, compiled.entries.at(0)));
}

KernelInvocation makeInvocation(std::shared_ptr<const ptx::Kernel> kernel, Dim3 grid, Dim3 block,
                                std::vector<KernelBuffer> buffers, const std::vector<int>& integers) {
    const Dim3 n = buffers.empty() ? Dim3{} : buffers[0].shape;
    KernelInvocation invocation{
        std::move(kernel), {n, grid, block, grid, block, 1, n.volume()}, std::move(buffers)};
    for (size_t i = 0; i < invocation.buffers.size(); ++i)
        invocation.arguments.emplace_back(BufferArgument{i});
    for (const int integer : integers) {
        const auto bytes = std::as_bytes(std::span(&integer, 1));
        invocation.arguments.emplace_back(ValueArgument(bytes.begin(), bytes.end()));
    }
    return invocation;
}

std::string formatFaults(const ExecutionResult& result) {
    std::vector<std::string> lines;
    for (const Fault& fault : result.faults) {
        const std::string location =
            formatText(" {} {} [{}, {}]", getEnumName(fault.space), fault.buffer, fault.first, fault.last);
        lines.push_back(formatText("{}{} x{} line {}", getEnumName(fault.kind),
                                   fault.buffer.empty() ? "" : location, fault.count, fault.line));
    }
    std::ranges::sort(lines);
    return joinValues(lines, "; ");
}

}  // namespace launchscope::interpreter
