#pragma once

#include <QString>

#include "data/block_log.h"

namespace launchscope::ui {

/// Maps the lanes of one event to sectors, banks or branch paths.
struct LaneMapping {
    struct Target {
        QString label;
        uint32_t lanes = 0;
        double usedFraction = 1;  ///< The fraction of a sector's bytes that are used.
        size_t wordCount = 0;     ///< The number of distinct words requested from a bank.
    };

    std::vector<Target> targets;
    QString axis;  ///< The caption below the targets.
    QString summary;
};

LaneMapping computeLaneMapping(const BlockLog& log, const WarpEvent& event);

}  // namespace launchscope::ui
