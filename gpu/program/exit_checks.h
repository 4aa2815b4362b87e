#pragma once

#include "program/session.h"

namespace launchscope::program {

/// Adds the findings that follow from the state in which the program ended by itself: its exit status,
/// outstanding work, results that it never used, and leaks.
void checkExit(Session& session, int exitStatus);

}  // namespace launchscope::program
