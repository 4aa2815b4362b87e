#include "cuda/timing/timing_pass.h"

#include <algorithm>
#include <atomic>

#include "compiler/embedded_kernel.h"
#include "cuda/device/layout.h"
#include "data/run_limits.h"
#include "support/error.h"

namespace launchscope::cuda {
namespace {

/// Reached only if launches are synchronous, as under a debugger.
constexpr U64 kGateTimeoutNs = 20'000'000;

/// Issues the operations of `kind`, or all operations if it is nullopt.
void issueAll(const Pipeline& pipeline, std::optional<OperationKind> kind, const std::stop_token& stop) {
    for (const Operation& operation : pipeline.getOperations()) {
        throwIfStopped(stop);
        if (operation.kind == kind.value_or(operation.kind)) pipeline.issue(operation);
    }
}

}  // namespace

TimingPass::TimingPass(const Device& device)
    : gateModule_(std::string(getEmbeddedKernel("gate").ptx)), gate_(gateModule_.getFunction("waitAtGate")) {
    gateOpen_.reserve(sizeof(U32));
    cacheFlushBuffer_.resize(device.cacheBytes);
}

void TimingPass::prepareKernels(const Pipeline& pipeline) const {
    pipeline.restoreDevice();
    cacheFlushBuffer_.zero();
}

// The streams are blocking streams, so an event on the default stream synchronizes with all of them.
double TimingPass::timeBetweenEvents(const std::function<void()>& issue) const {
    before_.record();
    issue();
    after_.record();
    return after_.getElapsedMsSince(before_);
}

double TimingPass::timeWithBlockingKernel(uint32_t launchCount,
                                          const std::function<void()>& launchAll) const {
    if (launchCount > kMaxGatedLaunchCount) return timeBetweenEvents(launchAll);
    const std::atomic_ref open(*reinterpret_cast<U32*>(gateOpen_.data()));
    open = 0;
    launchInternalKernel(gate_, 1, 1, Gate{gateOpen_.getDeviceAddress(), kGateTimeoutNs});
    before_.record();
    launchAll();
    after_.record();
    open = 1;
    return after_.getElapsedMsSince(before_);
}

Timing TimingPass::timeKernels(const Pipeline& pipeline, bool includesPrintf, const std::stop_token& stop,
                               const StoppingRule& rule) const {
    const auto launchAll = [&] { pipeline.launchResident(); };
    return measureRepeatedly(
        [&] {
            prepareKernels(pipeline);
            return includesPrintf
                       ? timeBetweenEvents(launchAll)
                       : timeWithBlockingKernel(pipeline.getInvocation().launch.segments, launchAll);
        },
        stop, rule);
}

std::optional<Timing> TimingPass::timeCopies(const Pipeline& pipeline, OperationKind kind,
                                             const std::stop_token& stop, const StoppingRule& rule) const {
    if (std::ranges::count(pipeline.getOperations(), kind, &Operation::kind) == 0) return std::nullopt;
    return measureRepeatedly([&] { return timeBetweenEvents([&] { issueAll(pipeline, kind, stop); }); }, stop,
                             rule);
}

Timing TimingPass::timeEndToEnd(const Pipeline& pipeline, const std::stop_token& stop,
                                const StoppingRule& rule) {
    return measureRepeatedly(
        [&] {
            pipeline.reset();
            const Stopwatch stopwatch;
            issueAll(pipeline, std::nullopt, stop);
            LAUNCHSCOPE_CU(cuCtxSynchronize);
            return stopwatch.ms();
        },
        stop, rule);
}

}  // namespace launchscope::cuda
