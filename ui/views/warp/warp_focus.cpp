#include "views/warp/warp_focus.h"

#include <set>

#include "data/launch_format.h"
#include "support/text.h"

namespace launchscope::ui {
namespace {

/// Returns actual / ideal transactions for an access. Divergence scores just above 2, the ratio that it often
/// causes.
double computeCostScore(const BlockLog& log, const WarpEvent& event) {
    if (event.kind != WarpEvent::Kind::Access) return event.diverged() ? 2.5 : 0;
    const WarpAccess& access = log.accesses[event.access];
    return double(access.transactions) / double(access.idealTransactions);
}

bool isWarpLineEvent(const WarpEvent& event, uint32_t warp) {
    return event.kind != WarpEvent::Kind::Barrier && event.warp == warp && event.line != 0;
}

/// Returns the step count after `barriers` barriers. The end of the block counts as the last barrier.
size_t countStepsToBarrier(const BlockLog& log, size_t barriers) {
    size_t steps = 0;
    for (; barriers != 0 && steps < log.steps.size(); --barriers)
        steps = findAdjacentBarrier(log, steps, true);
    return steps;
}

}  // namespace

WarpFocus::WarpFocus(const Scene& scene)
    : choice(scene.state.warp),
      coordinates(scene.result.launch.locateThread(ThreadId(scene.highlight.threads.begin))),
      threads(scene.result.launch.getBlockThreads(coordinates.block)),
      log(scene.result.logs(coordinates.block)) {
    if (log && scene.state.barrier) choice.step = countStepsToBarrier(*log, *scene.state.barrier);
}

std::vector<int> WarpFocus::getLines() const {
    std::set<int> all;
    for (const WarpEvent& event : log->events) {
        if (isWarpLineEvent(event, coordinates.warp)) all.insert(event.line);
    }
    return {all.begin(), all.end()};
}

int WarpFocus::getLine() const {
    const WarpEvent* best = nullptr;
    for (const WarpEvent& event : log->events) {
        if (!isWarpLineEvent(event, coordinates.warp)) continue;
        if (event.line == choice.line) return event.line;
        if (best == nullptr || computeCostScore(*log, event) > computeCostScore(*log, *best)) best = &event;
    }
    return best != nullptr ? best->line : 0;
}

std::vector<const WarpEvent*> WarpFocus::getEvents() const {
    const int shownLine = getLine();
    std::vector<const WarpEvent*> all;
    for (const WarpEvent& event : log->events) {
        if (isWarpLineEvent(event, coordinates.warp) && event.line == shownLine) all.push_back(&event);
    }
    const auto eraseUnlessAllMatch = [&](const auto& predicate) {
        if (!std::ranges::all_of(all, predicate)) std::erase_if(all, predicate);
    };
    eraseUnlessAllMatch([](const WarpEvent* event) { return event->kind == WarpEvent::Kind::Arithmetic; });
    if (std::ranges::count(all, WarpEvent::Kind::Access, &WarpEvent::kind) != 0)
        eraseUnlessAllMatch([&](const WarpEvent* event) { return computeCostScore(*log, *event) == 0; });
    return all;
}

size_t WarpFocus::getEventIndex(const std::vector<const WarpEvent*>& lineEvents) const {
    if (choice.request && *choice.request < lineEvents.size()) return *choice.request;
    const auto getCostScore = [&](const WarpEvent* event) { return computeCostScore(*log, *event); };
    return size_t(std::ranges::max_element(lineEvents, {}, getCostScore) - lineEvents.begin());
}

QString LogFigure::getPlaceholderText(const Scene& scene) const {
    QString reason = Figure::getPlaceholderText(scene);
    if (!reason.isEmpty()) return reason;
    if (!scene.result.logs) return "This view needs the interpreter, which cannot run this kernel.";
    return WarpFocus(scene).log ? QString() : "Replaying the block…";
}

std::string formatFocusedBlockName(const Scene& scene, const WarpFocus& focus) {
    const ThreadCoordinates& coordinates = focus.coordinates;
    return "block " + formatPosition(coordinates.blockIdx, coordinates.segment.grid) +
           (scene.result.launch.segments > 1 ? formatText(" of segment {}", coordinates.segment.index) : "");
}

QRectF paintLineHeading(const Canvas& canvas, const Frame& frame, const QString& heading, int line) {
    const Theme& theme = canvas.theme;
    QRectF row(frame.box.topLeft(), QSizeF(frame.box.width(), theme.getLineHeight()));
    canvas.drawText(row, heading, FontRole::Strong, theme.textColour);
    row.translate(0, row.height());
    if (line != 0) {
        const QString code =
            toQString(frame.scene.result.kernel.source).section('\n', line - 1, line - 1).simplified();
        canvas.painter.fillRect(row, theme.getTint(theme.accent));
        canvas.drawText(row.adjusted(4, 0, -4, 0), QString::number(line) + "  " + code, FontRole::Code,
                        theme.textColour);
    }
    return frame.box.adjusted(0, 2 * row.height() + 4, 0, 0);
}

std::vector<Note> makeLogNotes(const Scene& scene, const BlockLog& log) {
    std::vector<Note> notes;
    if (!log.complete) {
        notes.push_back({formatQString("The block has too many events to log. The view shows its first {}.",
                                       formatCount(log.events.size(), "event")),
                         Note::Kind::Caveat});
    }
    if (scene.result.gpu) notes.push_back({"The interpreter replayed this block.", Note::Kind::Caveat});
    return notes;
}

}  // namespace launchscope::ui
