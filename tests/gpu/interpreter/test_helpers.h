#pragma once

#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include "interpreter/interpreter.h"
#include "ptx/kernel.h"

namespace launchscope::interpreter {

/// Compiles the kernel `k` in `source`, whose first line is line 1.
std::shared_ptr<const ptx::Kernel> compileKernel(const std::string& source);

template <class T>
KernelBuffer makeBuffer(const std::string& name, const std::vector<T>& values) {
    auto array = std::make_shared<HostArray>(values.size() * sizeof(T));
    std::memcpy(array->data(), values.data(), array->bytes());
    const ElementType type = std::is_same_v<T, float>    ? ElementType::Float
                             : std::is_same_v<T, double> ? ElementType::Double
                             : sizeof(T) == 8            ? ElementType::Uint64
                             : sizeof(T) == 4            ? ElementType::Int32
                                                         : ElementType::Uint8;
    return {.name = name, .shape = {values.size()}, .initial = {type, array}};
}

/// Returns a buffer that holds 0, 1, 2, ...
template <class T = int>
KernelBuffer makeIotaBuffer(const std::string& name, size_t count) {
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), T{0});
    return makeBuffer(name, values);
}

template <class T = int>
KernelBuffer makeZeroBuffer(const std::string& name, size_t count) {
    return makeBuffer(name, std::vector<T>(count));
}

/// The kernel takes the buffers, and then the integers.
KernelInvocation makeInvocation(std::shared_ptr<const ptx::Kernel> kernel, Dim3 grid, Dim3 block,
                                std::vector<KernelBuffer> buffers, const std::vector<int>& integers = {});

inline ExecutionResult runSource(const std::string& source, Dim3 grid, Dim3 block,
                                 std::vector<KernelBuffer> buffers, const std::vector<int>& integers = {}) {
    return runKernel(makeInvocation(compileKernel(source), grid, block, std::move(buffers), integers), {});
}

template <class T = int>
std::vector<T> getBufferValues(const ExecutionResult& result, size_t buffer = 0) {
    const auto values = result.buffers.at(buffer).values.array->as<T>();
    return {values.begin(), values.end()};
}

/// Returns text such as "race shared tile [0, 63] x64 line 4" for each fault, sorted and joined by "; ".
std::string formatFaults(const ExecutionResult& result);

}  // namespace launchscope::interpreter
