#pragma once

#include "data/device.h"

namespace launchscope::cuda {

/// Sets `machine.gpus`, or else `machine.noGpuReason`. Does not throw for a missing or broken driver.
void findGpus(Machine& machine);

bool isSupported(const Device& device);

std::string describeUnsupportedDevice(const Device& device);

}  // namespace launchscope::cuda
