#pragma once

#include "engine/device_manager.h"
#include "engine/engine.h"
#include "engine/kernel_provider.h"

namespace launchscope {

/// Validates, traces, analyses and times the launch of `provider`, as Engine::run() describes.
LaunchResult runLaunchPipeline(DeviceManager& gpus, std::unique_ptr<KernelProvider> provider,
                               const TaskControl& control, const Engine::Publish& publish);

}  // namespace launchscope
