#pragma once

#include <map>

#include "ptx/module.h"

namespace launchscope::ptx {

/// Tracks .loc directives. Code from another file gets the main file's line at which it was inlined.
class LineTracker {
public:
    LineTracker(uint64_t mainFile, int callerLine) : mainFile_(mainFile), line_(callerLine) {}

    int findLine(const Statement& statement) {
        for (const LocDirective& location : statement.locations) {
            if (const int line = findMainFileLine(location); line != 0) line_ = line;
            mainFileLines_[location.position] = line_;
        }
        return line_;
    }

private:
    int findMainFileLine(const LocDirective& location) {
        if (location.position.file == mainFile_) return static_cast<int>(location.position.line);
        if (!location.inlinedAt) return 0;
        const SourceLocation& outer = *location.inlinedAt;
        return outer.file == mainFile_ ? static_cast<int>(outer.line) : mainFileLines_[outer];
    }

    uint64_t mainFile_;
    int line_;
    std::map<SourceLocation, int> mainFileLines_;
};

}  // namespace launchscope::ptx
