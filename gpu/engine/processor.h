#pragma once

#include "data/device.h"
#include "support/host.h"

namespace launchscope {

inline Processor describeProcessor() {
    return {getCpuName(), getCpuThreadCount()};
}

}  // namespace launchscope
