#include "cuda/instrumentation/strided_access_batcher.h"

#include <bit>
#include <set>

#include "support/text.h"

namespace launchscope::cuda {
namespace {

/// Each batch needs three of a traced kernel's 64 registers.
constexpr size_t kMaxBatchedCounters = 4;

/// Bounded because recording a batch does not poll for a stop request.
constexpr unsigned kMaxBatchLength = 4096;

/// Returns, for each instruction, whether it lies between a backward branch and its target.
std::vector<bool> findLoops(const ptx::Kernel& kernel) {
    std::vector<bool> inLoop(kernel.instructions.size());
    size_t earliest = inLoop.size();
    for (size_t i = inLoop.size(); i-- > 0;) {
        if (kernel.branchesBackwards(i))
            earliest = std::min<size_t>(earliest, kernel.instructions[i].operands[0].index);
        inLoop[i] = earliest <= i;
    }
    return inLoop;
}

std::string emitRecorderCall(uint32_t counter, const std::string& layer) {
    return formatText("call lsRecordBatch, ({1}, %lsLast{0}, %lsStride{0}, %lsLength{0}, %lsKey);\n", counter,
                      layer);
}

}  // namespace

StridedAccessBatcher::StridedAccessBatcher(const ptx::Kernel& kernel, const Regions& regions) {
    const std::vector<bool> inLoop = findLoops(kernel);
    std::map<uint32_t, std::set<std::string>> layers;
    for (const ptx::AccessSite& site : kernel.sites) {
        const std::vector<uint32_t> targets = regions.listTargetRegions(site);
        const bool isTraced = targets.size() == 1 && regions.getUnitShift(targets[0], site) != kUntraced;
        layers[site.iterationCounter].insert(isTraced ? formatText("{}, {}, {}", targets[0],
                                                                   static_cast<int>(site.kind),
                                                                   std::countr_zero(site.width))
                                                      : "");
    }
    for (const ptx::AccessSite& site : kernel.sites) {
        const std::set<std::string>& counterLayers = layers[site.iterationCounter];
        if (layerArguments_.size() < kMaxBatchedCounters && counterLayers.size() == 1 &&
            !counterLayers.begin()->empty() && !isBatchedSite(site) && inLoop[site.instruction])
            layerArguments_[site.iterationCounter] = *counterLayers.begin();
    }
}

std::string StridedAccessBatcher::emitDeclarations() const {
    std::string code = ".reg .pred %lsBreaks;\n.reg .b32 %lsIndex, %lsStep;\n";
    for (const auto& [counter, layer] : layerArguments_) {
        for (const char* name : {"Last", "Stride", "Length"})
            code += formatText(".reg .b32 %ls{0}{1};\nmov.u32 %ls{0}{1}, 0;\n", name, counter);
    }
    return code;
}

/// The second access sets the stride. An invalid access ends the batch, whose iterations must be consecutive.
std::string StridedAccessBatcher::emitAppend(const ptx::AccessSite& site) const {
    return formatText(R"(shr.u64 %lsWide2, %lsOffset, %lsShift;
cvt.u32.u64 %lsIndex, %lsWide2;
sub.u32 %lsStep, %lsIndex, %lsLast{0};
setp.gt.u32 %lsBreaks, %lsLength{0}, 1;
setp.ne.and.u32 %lsBreaks, %lsStep, %lsStride{0}, %lsBreaks;
setp.eq.or.u32 %lsBreaks, %lsLength{0}, {1}, %lsBreaks;
or.pred %lsBreaks, %lsBreaks, !%lsP;
@%lsBreaks {2}@%lsBreaks mov.u32 %lsLength{0}, 0;
@%lsP add.u32 %lsLength{0}, %lsLength{0}, 1;
mov.u32 %lsStride{0}, %lsStep;
mov.u32 %lsLast{0}, %lsIndex;
)",
                      site.iterationCounter, kMaxBatchLength,
                      emitRecorderCall(site.iterationCounter, layerArguments_.at(site.iterationCounter)));
}

std::string StridedAccessBatcher::emitFlush() const {
    std::string code;
    for (const auto& [counter, layer] : layerArguments_)
        code += formatText("mov.b64 %lsKey, {{%lsIteration{}, %lsThread}};\n", counter) +
                emitRecorderCall(counter, layer);
    return code;
}

}  // namespace launchscope::cuda
