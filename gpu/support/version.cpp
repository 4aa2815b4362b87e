#include "support/version.h"

std::string_view launchscope::getProgramVersion() {
    return LAUNCHSCOPE_VERSION;
}
