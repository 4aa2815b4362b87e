#include <gmock/gmock.h>

#include "gpu/cuda/on_gpu.h"
#include "gpu/interpreter/test_helpers.h"
#include "interpreter/interpreter_backend.h"

namespace launchscope {
namespace {

constexpr const char* kPairSumKernel = R"(__global__ void k(const int* in, int* out) {
    out[threadIdx.x] = in[2 * threadIdx.x] + in[2 * threadIdx.x + 1];
})";

KernelInvocation makePairSum(uint64_t threadCount, BufferArgument input, BufferArgument output) {
    KernelInvocation invocation =
        interpreter::makeInvocation(interpreter::compileKernel(kPairSumKernel), {1}, {threadCount}, {});
    invocation.arguments = {input, output};
    return invocation;
}

std::vector<int> copyIntsToHost(const DeviceMemory& memory, AllocationId id) {
    std::vector<int> values(memory.getBuffer(id).shape.volume());
    memory.copyToHost(std::as_writable_bytes(std::span(values)), id, 0);
    return values;
}

/// Sums 8 values in three launches. The last two read and write one allocation, at offsets.
void expectMultiPassSum(Backend& backend) {
    DeviceMemory memory;
    const AllocationId input = memory.allocate({"input", ElementType::Int32, {8}});
    const AllocationId sums = memory.allocate({"sums", ElementType::Int32, {7}});
    const std::array values{1, 2, 3, 4, 5, 6, 7, 8};
    memory.copyFromHost(input, 0, std::as_bytes(std::span(values)));

    const ExecutionResult first =
        backend.launch(makePairSum(4, {0}, {1}), std::array{input, sums}, memory, {});
    memory.free(input);
    backend.launch(makePairSum(2, {0}, {0, 16}), std::array{sums}, memory, {});
    const ExecutionResult last =
        backend.launch(makePairSum(1, {0, 16}, {0, 24}), std::array{sums}, memory, {});
    EXPECT_THAT(copyIntsToHost(memory, sums), testing::ElementsAre(3, 7, 11, 15, 10, 26, 36));
    EXPECT_THAT(interpreter::getBufferValues(first, 1), testing::ElementsAre(3, 7, 11, 15, 0, 0, 0));
    EXPECT_EQ(interpreter::formatFaults(last), "");
    EXPECT_EQ(last.buffers[0].accesses.cell(6).writes().count, 1);

    const ExecutionResult overrun =
        backend.launch(makePairSum(2, {0}, {0, 24}), std::array{sums}, memory, {});
    EXPECT_EQ(interpreter::formatFaults(overrun), "out_of_bounds global sums [7, 7] x1 line 2");
}

TEST(InterpreterBackend, MemoryOutlivesLaunchesAndPointersHaveOffsets) {
    InterpreterBackend backend;
    expectMultiPassSum(backend);
}

TEST_F(OnGpu, MemoryOutlivesLaunchesAndPointersHaveOffsets) {
    cuda::CudaBackend backend(getDevice());
    expectMultiPassSum(backend);
}

TEST(DeviceMemory, CopiesAreBoundsCheckedAndKeepTheOtherBytes) {
    DeviceMemory memory;
    const AllocationId id = memory.allocate({"values", ElementType::Int32, {3}});
    const std::array values{5, 6};
    const auto bytes = std::as_bytes(std::span(values));
    memory.copyFromHost(id, 0, bytes);
    memory.copyFromHost(id, 4, bytes);
    EXPECT_THROW(memory.copyFromHost(id, 8, bytes), std::out_of_range);
    EXPECT_THAT(copyIntsToHost(memory, id), testing::ElementsAre(5, 5, 6));
    memory.free(id);
    EXPECT_THROW(memory.free(id), std::out_of_range);
    EXPECT_THROW(memory.copyFromHost(id, 0, bytes), std::out_of_range);
}

TEST(ProgramRun, AWorkloadIsAProgramOfOneLaunch) {
    const ProgramRun run =
        makeProgramRun(Engine().run({.n = Dim3{100}, .backend = BackendChoice::Cpu, .cpuTimes = false}));
    std::vector<std::string> names;
    for (const Operation& operation : run.timeline->operations) {
        names.push_back(operation.kind == OperationKind::Kernel
                            ? run.launches.at(operation.launch).result->kernel.name
                            : run.allocations.at(operation.buffer).name);
    }
    EXPECT_THAT(names, testing::ElementsAre("a", "b", "add", "out"));
}

}  // namespace
}  // namespace launchscope
