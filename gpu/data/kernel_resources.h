#pragma once

namespace launchscope {

/// The resources of a kernel after it is assembled for one architecture. PTX does not state them.
struct KernelResources {
    int registers = 0;
    int sharedBytes = 0;  ///< Static.
};

}  // namespace launchscope
