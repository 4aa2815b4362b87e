#include "cli/progress_line.h"

#include <ostream>

#include "support/text.h"

namespace launchscope {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr double kUpdateIntervalMs = 100;

}  // namespace

ProgressLine::~ProgressLine() {
    if (isShown_) stream_ << kEraseLine << std::flush;
}

TaskControl ProgressLine::makeControl() {
    return {.progress = std::bind_front(&ProgressLine::showProgress, this)};
}

void ProgressLine::showProgress(std::string_view phase, double fraction) {
    if (!isTerminal_) return;
    const std::scoped_lock lock(mutex_);
    if (elapsed_.ms() < nextUpdateMs_) return;
    nextUpdateMs_ = elapsed_.ms() + kUpdateIntervalMs;
    isShown_ = true;
    stream_ << formatText("{}{}: {:.0f}%", kEraseLine, phase, 100 * fraction) << std::flush;
}

}  // namespace launchscope
