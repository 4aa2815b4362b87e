#pragma once

#include <QWidget>

#include "scene/scene_model.h"

class QLabel;
class QVBoxLayout;

namespace launchscope::ui {

/// Lists each finding's message and fix, followed by the run's notices.
class FindingList : public QWidget {
    Q_OBJECT

public:
    explicit FindingList(SceneModel& model);

signals:
    void replaced();
    void lineChosen(int line);
    void fixChosen(const launchscope::Request& request);

private:
    /// The properties that determine an entry's widgets. Dragging a slider usually changes only the text, so
    /// widgets are reused: new ones are slow to style.
    struct EntryLayout {
        FindingKind kind;
        Severity severity;
        int line;  ///< In the source that the editor shows, or 0.
        bool hasFix;
        bool hasSelection;
        bool isUserFile;
        std::string location;
        int hostLine;                        ///< In the source that the editor shows, or 0.
        std::optional<uint32_t> launchCall;  ///< The call of the finding's launch, unless that is shown.
        bool operator==(const EntryLayout&) const = default;
    };

    static EntryLayout makeEntryLayout(const LaunchResult& result, const Finding& finding);
    bool eventFilter(QObject* entry, QEvent* event) override;
    void showFindings();
    void rebuild();
    QWidget* makeEntry(size_t index);

    SceneModel& model_;
    QVBoxLayout* column_;
    QWidget* entries_ = nullptr;
    std::vector<Finding> findings_;
    std::vector<std::string> notices_;
    std::vector<EntryLayout> layouts_;
    std::vector<std::pair<QLabel*, QLabel*>> textLabels_;  ///< Each finding's message and fix.
};

}  // namespace launchscope::ui
