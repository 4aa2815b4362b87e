#include "graphics/notes.h"

namespace launchscope::ui {
namespace {

FontRole getFontRole(const Note& note, const QRectF& contentBox, const Theme& theme) {
    return note.kind == Note::Kind::Finding && contentBox.width() > theme.fontPixels * 58 ? FontRole::Body
                                                                                          : FontRole::Small;
}

}  // namespace

Notes::Notes(const Theme& theme, const QRectF& box, const std::vector<Note>& notes) : contentBox_(box) {
    double used = 0;
    bool isFull = false;
    for (const Note& note : notes) {
        if (note.text.isEmpty()) continue;
        allTexts_ << note.text;
        const double height =
            theme.measureParagraphHeight(box.width(), note.text, getFontRole(note, box, theme));
        isFull = isFull || (used > 0 && used + height > box.height() * 0.3);
        if (isFull && note.kind != Note::Kind::Caveat) continue;
        shown_.emplace_back(note, height);
        used += height;
    }
    contentBox_.setHeight(std::max(1.0, box.height() - used));
}

void Notes::paint(const Canvas& canvas) const {
    const Theme& theme = canvas.theme;
    const std::array colours{theme.textColour, theme.muted, theme.warning};
    QPointF position = contentBox_.bottomLeft() + QPointF(0, 2);
    for (const auto& [note, height] : shown_) {
        canvas.drawParagraph({position, QSizeF(contentBox_.width(), height)}, note.text,
                             getFontRole(note, contentBox_, theme), colours.at(size_t(note.kind)));
        position.ry() += height;
    }
}

}  // namespace launchscope::ui
