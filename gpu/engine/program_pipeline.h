#pragma once

#include "engine/device_manager.h"
#include "engine/engine.h"
#include "engine/program_provider.h"

namespace launchscope {

/// Runs the program of `request` unless `cache` has it, and returns its selected launch or the what-if of
/// that launch.
LaunchResult runProgramPipeline(DeviceManager& gpus, ProgramCache& cache, const Request& request,
                                const TaskControl& control, const Engine::Publish& publish);

}  // namespace launchscope
