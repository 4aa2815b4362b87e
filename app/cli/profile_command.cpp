#include <ostream>

#include "cli/commands.h"
#include "engine/calibration.h"
#include "options/options.h"

namespace launchscope {

Command makeProfileCommand() {
    const auto device = std::make_shared<std::optional<int>>();
    return {"profile",
            "Measure a GPU, and print a profile for --profile on machines without one",
            {makeDeviceOption(*device)},
            [device](std::ostream& out, std::ostream&) {
                Engine engine;
                out << measureProfile(engine, *device);
                return kNoErrorFound;
            }};
}

}  // namespace launchscope
