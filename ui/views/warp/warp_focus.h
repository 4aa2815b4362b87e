#pragma once

#include "graphics/notes.h"
#include "views/figure/figure.h"

namespace launchscope::ui {

/// The first selected thread, or else the launch's first, with the log of its block.
struct WarpFocus {
    explicit WarpFocus(const Scene& scene);

    /// Returns the source lines that the warp executed, ascending.
    std::vector<int> getLines() const;
    /// Returns the selected line if the warp executed it, and otherwise the warp's most expensive line.
    /// Returns 0 if the warp executed no line.
    int getLine() const;
    /// Returns the warp's memory requests and divergent branches on getLine(). If it has no requests, returns
    /// its branches, or else its arithmetic.
    std::vector<const WarpEvent*> getEvents() const;
    /// Returns the index in `lineEvents` of the selected event, or else of the most expensive one.
    size_t getEventIndex(const std::vector<const WarpEvent*>& lineEvents) const;
    size_t getCompletedStepCount() const {
        return std::min(choice.step.value_or(SIZE_MAX), log->steps.size());
    }

    WarpChoice choice;
    ThreadCoordinates coordinates;
    ThreadRange threads;                  ///< All threads of the block.
    std::shared_ptr<const BlockLog> log;  ///< Null while the log is being computed.
};

/// A figure that is drawn from a block's log.
class LogFigure : public Figure {
public:
    QString getPlaceholderText(const Scene& scene) const override;
    /// Returns the source line that the figure shows, or 0.
    virtual int getLine(const Scene&) const { return 0; }
};

/// Returns a name such as "block (1, 0)".
std::string formatFocusedBlockName(const Scene& scene, const WarpFocus& focus);

/// Paints `heading`, and source line `line` below it unless that is 0. Returns the rest of the frame's box.
QRectF paintLineHeading(const Canvas& canvas, const Frame& frame, const QString& heading, int line);

/// Returns caveats if `log` is truncated, or was replayed by the interpreter for a GPU run.
std::vector<Note> makeLogNotes(const Scene& scene, const BlockLog& log);

}  // namespace launchscope::ui
