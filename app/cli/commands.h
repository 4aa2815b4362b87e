#pragma once

#include "options/option.h"

namespace launchscope {

Command makeRunCommand();
Command makeCheckCommand();
Command makeShowCommand();
Command makeSweepCommand();
Command makeBestCommand();
Command makeLessonCommand();
Command makeListCommand();
Command makeDevicesCommand();
Command makeOccupancyCommand();
Command makeProfileCommand();
Command makeServeCommand();

}  // namespace launchscope
