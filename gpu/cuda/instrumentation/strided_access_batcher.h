#pragma once

#include <map>
#include <string>

#include "cuda/instrumentation/regions.h"

namespace launchscope::cuda {

/// In a loop, a thread's accesses from one line usually advance by a constant stride. This emits PTX that
/// keeps such a batch in three registers and calls the recorder only when the stride changes, which is much
/// cheaper than one call per access.
class StridedAccessBatcher {
public:
    StridedAccessBatcher(const ptx::Kernel& kernel, const Regions& regions);

    bool isBatchedSite(const ptx::AccessSite& site) const {
        return layerArguments_.contains(site.iterationCounter);
    }

    // These return PTX for the instrumenter.
    std::string emitDeclarations() const;
    /// Must follow the check of the site's access, with %lsP, %lsOffset, %lsShift and %lsKey set.
    std::string emitAppend(const ptx::AccessSite& site) const;
    /// Must precede every exit of the thread.
    std::string emitFlush() const;

private:
    /// By iteration counter: the arguments of lsRecordBatch that identify the layer.
    std::map<uint32_t, std::string> layerArguments_;
};

}  // namespace launchscope::cuda
