#pragma once

#include <vector>

#include "graphics/canvas.h"

namespace launchscope::ui {

struct Note {
    enum class Kind { Finding, Detail, Caveat };

    QString text;
    Kind kind = Kind::Finding;
};

/// Notes below a figure, most important first. If the pane is too short, the last notes are omitted, except
/// for caveats.
class Notes {
public:
    Notes(const Theme& theme, const QRectF& box, const std::vector<Note>& notes);

    /// Returns the area above the notes.
    QRectF getContentBox() const { return contentBox_; }
    /// Returns all notes, including omitted ones, if `point` is over the notes.
    QString getToolTipAt(QPointF point) const {
        return point.y() > contentBox_.bottom() ? allTexts_.join('\n') : QString();
    }
    void paint(const Canvas& canvas) const;

private:
    QRectF contentBox_;
    std::vector<std::pair<Note, double>> shown_;  ///< Each with its height.
    QStringList allTexts_;
};

}  // namespace launchscope::ui
