#include "interpreter/interpreter.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include <tbb/task_arena.h>

#include "interpreter/decode/decode.h"
#include "interpreter/execute/block_runner.h"
#include "interpreter/observers/cost_log.h"
#include "interpreter/observers/fault_log.h"
#include "interpreter/observers/print_log.h"
#include "interpreter/observers/race_detector.h"
#include "interpreter/observers/step_log.h"
#include "interpreter/observers/trace_log.h"
#include "interpreter/observers/uninitialized_read_detector.h"
#include "ptx/symbols.h"
#include "support/parallel.h"

namespace launchscope::interpreter {
namespace {

constexpr uint64_t kThreadsPerBatch = 16'384;
constexpr uint64_t kBatchesPerCore = 8;

/// Above this size, a worker merges its access log into the shared one, which compresses regular patterns
/// into runs.
constexpr uint64_t kMaxUncompactedBytesPerCore = 4 << 20;

UnsupportedInstruction describeUnsupported(const ptx::Kernel& kernel, DecodeError failure) {
    const ptx::Instruction& instruction = kernel.instructions[failure.instruction];
    std::string name = instruction.getFullOpcode();
    for (const ptx::Operand& operand : instruction.operands) {
        if (operand.kind == ptx::Operand::Kind::Special) name += " " + operand.name;
    }
    return {name, instruction.line};
}

/// A GPU makes a vector access in one transaction, and the interpreter does not. A kernel that passes a flag
/// and a value between blocks in one vector, as CUB's scan does, therefore runs on one thread.
bool communicatesThroughVectors(const ptx::Kernel& kernel) {
    return std::ranges::any_of(kernel.sites, [&](const ptx::AccessSite& site) {
        const ptx::Instruction& instruction = kernel.instructions[site.instruction];
        return site.width > site.scalarWidth && site.space != ptx::Space::Shared &&
               std::ranges::any_of(std::array{"volatile", "relaxed", "acquire", "release", "cg"},
                                   [&](const char* modifier) { return instruction.hasModifier(modifier); });
    });
}

Program decodeOrThrow(const ptx::Kernel& kernel) {
    try {
        return decodeKernel(kernel);
    } catch (const DecodeError& failure) {
        const UnsupportedInstruction found = describeUnsupported(kernel, failure);
        ptx::throwUnsupported(found.line, "uses " + found.instruction + ", which the interpreter cannot run");
    }
}

/// What one worker thread has observed, or all of them together.
struct Logs {
    Logs(const KernelInvocation& invocation, const Memory& memory, const Options& options)
        : trace(*invocation.kernel, memory), prints(invocation.maxPrintfCalls) {
        if (options.countCosts) costs.emplace(*invocation.kernel, memory, options.costWeights);
    }

    TraceLog trace;
    FaultLog faults;
    PrintLog prints;
    std::optional<CostLog> costs;
};

/// Distributes a launch's blocks to the workers in batches. The order is ascending, so a block that waits for
/// an earlier one cannot deadlock.
class LaunchRunner {
public:
    LaunchRunner(const KernelInvocation& invocation, const TaskControl& control, const Options& options)
        : invocation_(invocation),
          control_(control),
          options_(options),
          program_(decodeOrThrow(*invocation.kernel)),
          memory_(invocation, options.blocks.has_value()),
          uninitialized_(invocation, memory_),
          logs_(invocation, memory_, options),
          selectedBlocks_(options.blocks) {
        if (selectedBlocks_) {
            std::erase_if(*selectedBlocks_,
                          [&](uint64_t block) { return block >= invocation.launch.blocks(); });
            std::ranges::sort(*selectedBlocks_);
            selectedBlocks_->erase(std::unique(selectedBlocks_->begin(), selectedBlocks_->end()),
                                   selectedBlocks_->end());
        }
        blockCount_ = selectedBlocks_ ? selectedBlocks_->size() : invocation.launch.blocks();
        batchSize_ =
            std::clamp<uint64_t>(blockCount_ / (coreCount_ * kBatchesPerCore), 1,
                                 divideRoundingUp(kThreadsPerBatch, invocation.launch.block.volume()));
        idle_.resize(divideRoundingUp(blockCount_, batchSize_));
    }

    ExecutionResult run() {
        parallelForChunks(std::min<uint64_t>(coreCount_, idle_.size()), 1, control_.stop,
                          [&](IndexRange) { runWorker(); });
        return collectResult();
    }

private:
    void runWorker() {
        uint64_t position = 0;
        const auto shouldContinue = [&] {
            throwIfStopped(control_.stop);
            return position < firstStoppedPosition_.load(std::memory_order_relaxed);
        };
        Logs logs(invocation_, memory_, options_);
        RaceDetector races(*invocation_.kernel, memory_, logs.faults);
        UninitializedReadDetector uninitializedReads(*invocation_.kernel, memory_, uninitialized_,
                                                     logs.faults);
        std::vector<Observer*> observers{&races, &uninitializedReads, &logs.trace, &logs.faults,
                                         &logs.prints};
        // Counting costs slows the interpreter, so the blocks that are not counted have a runner without that
        // observer.
        std::array<std::optional<BlockRunner>, 2> runners;
        const auto getRunner = [&](uint64_t block) -> BlockRunner& {
            const bool isCounted =
                logs.costs && (options_.costWeights.empty() || options_.costWeights.contains(block));
            std::optional<BlockRunner>& runner = runners[isCounted ? 1 : 0];
            if (!runner) {
                std::vector<Observer*> subscribers = observers;
                if (isCounted) subscribers.push_back(&*logs.costs);
                runner.emplace(invocation_, program_, memory_, std::move(subscribers), shouldContinue);
            }
            return *runner;
        };
        for (uint64_t batch = 0; (batch = nextBatch_++) < idle_.size() && shouldContinue();) {
            const uint64_t end = std::min(blockCount_, (batch + 1) * batchSize_);
            for (position = batch * batchSize_; position < end && shouldContinue(); ++position) {
                const uint64_t block = selectedBlocks_ ? (*selectedBlocks_)[position] : position;
                if (!getRunner(block).run(block, idle_[batch])) {
                    stopAfter(position);
                    break;
                }
            }
            control_.progress("Tracing",
                              static_cast<double>(++finishedBatchCount_) / static_cast<double>(idle_.size()));
            flushAccessLogs(logs, kMaxUncompactedBytesPerCore);
        }
        flushAccessLogs(logs, 0);
        const std::lock_guard lock(mutex_);
        logs_.faults.mergeFrom(logs.faults);
        logs_.prints.mergeFrom(logs.prints);
        if (logs_.costs) logs_.costs->mergeFrom(*logs.costs);
    }

    /// Earlier blocks continue, so the reported loop limit fault is always that of the lowest block.
    void stopAfter(uint64_t position) {
        const std::lock_guard lock(mutex_);
        firstStoppedPosition_ = std::min(firstStoppedPosition_.load(), position);
    }

    void flushAccessLogs(Logs& logs, uint64_t minBytes) {
        for (size_t i = 0; i < logs.trace.layers.size(); ++i) {
            if (logs.trace.layers[i].getUncompactedBytes() < minBytes) continue;
            logs.trace.layers[i].compactPages();
            const std::lock_guard lock(mutex_);
            // While it holds the lock, this thread must not steal another worker's task, which needs the lock
            // too.
            tbb::this_task_arena::isolate(
                [&] { logs_.trace.layers[i].mergeFrom(logs.trace.layers[i], control_.stop); });
        }
    }

    ExecutionResult collectResult() {
        ExecutionResult result{.faults = logs_.faults.getFaults(), .printed = logs_.prints.takeResult()};
        for (uint32_t i = 0; i < invocation_.buffers.size(); ++i) {
            result.buffers.push_back({.accesses = {.elements = invocation_.buffers[i].shape.volume()},
                                      .values = memory_.getValues(i),
                                      .racedInBlock = logs_.faults.getElements(FindingKind::Race, i)});
        }
        for (size_t i = 0; i < logs_.trace.layers.size(); ++i) {
            const Layer& layer = memory_.getLayers()[i];
            BufferTrace& trace = result.buffers[layer.buffer].accesses;
            AccessRunList runs = logs_.trace.layers[i].takeResult(control_.stop);
            if (!layer.kind) {
                trace.outside = std::move(runs);
            } else if (!runs.empty()) {
                trace.layers.push_back({*layer.kind, layer.shift, std::move(runs)});
            }
        }
        for (const ThreadSet& batch : idle_) result.idle.append(batch);
        if (logs_.costs) {
            result.costs = logs_.costs->getCosts();
            result.branches = logs_.costs->getBranchCosts();
        }
        result.complete = std::ranges::none_of(result.faults, [](const Fault& fault) {
            return fault.kind == FindingKind::LoopLimitExceeded || fault.kind == FindingKind::Trap;
        });
        return result;
    }

    const KernelInvocation& invocation_;
    const TaskControl& control_;
    const Options& options_;
    Program program_;
    Memory memory_;
    UninitializedMemory uninitialized_;
    Logs logs_;
    std::optional<std::vector<uint64_t>> selectedBlocks_;
    uint64_t coreCount_ =
        communicatesThroughVectors(*invocation_.kernel) ? 1 : tbb::this_task_arena::max_concurrency();
    uint64_t blockCount_ = 0;
    uint64_t batchSize_ = 1;
    std::vector<ThreadSet> idle_;  ///< By batch.

    std::mutex mutex_;
    std::atomic<uint64_t> nextBatch_ = 0;
    std::atomic<uint64_t> finishedBatchCount_ = 0;
    std::atomic<uint64_t> firstStoppedPosition_ = ~uint64_t{0};
};

}  // namespace

std::optional<UnsupportedInstruction> findUnsupportedInstruction(const ptx::Kernel& kernel) {
    try {
        decodeKernel(kernel);
        return std::nullopt;
    } catch (const DecodeError& failure) {
        return describeUnsupported(kernel, failure);
    }
}

ExecutionResult runKernel(const KernelInvocation& invocation, const TaskControl& control,
                          const Options& options) {
    return LaunchRunner(invocation, control, options).run();
}

BlockLog logBlock(const KernelInvocation& invocation, uint64_t block) {
    const Program program = decodeOrThrow(*invocation.kernel);
    const Memory memory(invocation, true);
    StepLog log(*invocation.kernel, memory);
    BlockRunner runner(invocation, program, memory, {&log}, [&] { return !log.isFull(); });
    ThreadSet idle;
    const bool finished = runner.run(block, idle);
    return std::move(log).finish(block, finished);
}

}  // namespace launchscope::interpreter
