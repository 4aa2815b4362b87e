#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/buffer_trace.h"
#include "data/finding.h"
#include "execution/kernel_invocation.h"
#include "interpreter/state/lazy_copy.h"
#include "ptx/kernel.h"

namespace launchscope::interpreter {

/// A buffer or a variable.
struct Region {
    std::string name;
    MemorySpace space = MemorySpace::Global;
    uint64_t address = 0;  ///< As the kernel sees it.
    uint64_t bytes = 0;
    std::byte* data = nullptr;  ///< Set for global and constant memory.
    uint64_t offset = 0;        ///< Within a block's shared memory, or a thread's local memory.
    std::unique_ptr<LazyCopy> lazyCopy;

    uint32_t elementBytes = 0;  ///< 0 for a variable, whose elements have each access's scalar width.
    std::optional<uint32_t> outsideLayer;

    bool isRaceChecked = false;  ///< Whether RaceDetector checks it.
    uint32_t granuleShift = 5;   ///< No access to it is narrower than 2^granuleShift bytes.

    bool isGlobalOrShared() const { return space == MemorySpace::Global || space == MemorySpace::Shared; }
};

/// Describes one TraceLayer of a buffer or, if `kind` is empty, its BufferTrace::outside.
struct Layer {
    uint32_t buffer = 0;
    std::optional<AccessKind> kind;
    uint32_t shift = 0;
    uint64_t units = 0;
};

/// A region that an access site may access.
struct Target {
    uint32_t region = 0;
    std::optional<uint32_t> layer;
    uint32_t unitShift = 0;  ///< Converts a byte offset to a unit index of the layer.
};

/// The memory of one run, and the addresses at which the kernel sees it. A global region's index is its slot.
/// Each other variable has its own address window below 2^32, and begins in the middle of it.
class Memory {
public:
    Memory(const KernelInvocation& invocation, bool copiesLazily);

    const std::vector<Region>& getRegions() const { return regions_; }
    const std::vector<Layer>& getLayers() const { return layers_; }
    const std::vector<Target>& getTargets(size_t site) const { return targets_[site]; }
    uint32_t getVariableRegion(uint32_t variable) const { return variableRegions_[variable]; }
    uint64_t getVariableAddress(uint32_t variable) const {
        return regions_[variableRegions_[variable]].address;
    }

    /// Returns the region whose slot or window contains `address`, or null.
    const Region* findEnclosingRegion(uint64_t address) const;

    uint64_t getSharedBytes() const { return sharedBytes_; }
    uint64_t getLocalBytes() const { return localBytes_; }

    const TypedArray& getValues(size_t buffer) const { return values_[buffer]; }

private:
    void addBuffer(const KernelInvocation& invocation, size_t index, bool copiesLazily);
    void addVariable(const KernelInvocation& invocation, uint32_t index);
    void assignWindows();
    void initialiseVariables(const KernelInvocation& invocation);
    Target makeTarget(uint32_t regionIndex, const KernelInvocation& invocation, const ptx::AccessSite& site);

    std::vector<Region> regions_;
    std::vector<uint32_t> variableRegions_;
    std::vector<Layer> layers_;
    std::vector<std::vector<Target>> targets_;
    std::vector<TypedArray> values_;
    std::vector<HostArray> variableStorage_;
    std::optional<uint32_t> dynamicRegion_;
    size_t slotCount_ = 0;
    uint32_t windowShift_ = 0;
    uint64_t sharedBytes_ = 0;
    uint64_t localBytes_ = 0;
};

}  // namespace launchscope::interpreter
