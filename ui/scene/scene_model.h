#pragma once

#include <QObject>

#include "scene/scene.h"

namespace launchscope::ui {

/// The one scene that all widgets of a window show and change.
class SceneModel : public QObject {
    Q_OBJECT

public:
    const Scene& getScene() const { return scene_; }

    /// Afterwards, the result's `logs` returns null while a log is being computed, and `changed` is emitted
    /// when it is ready.
    void show(LaunchResult snapshot, const TimelineCache* prepared = nullptr);
    void select(const Selection& selection);
    /// `call` is an index into the calls of the result's program.
    void selectCall(uint32_t call);
    void setProgramByTime(bool isByTime);
    void showBuffer(size_t buffer);
    void setColourMode(ColourMode mode);
    void setLogTime(bool logarithmic);
    void setByEngine(bool byEngine);
    /// `fraction` is a position on the SM timeline. A value of 1 or more turns the play head off.
    void setPlayHead(double fraction);
    void setArchitecture(int architecture);
    void setWarpChoice(const WarpChoice& choice);
    /// Pins the current run as the baseline, or removes the baseline.
    void setBaselinePinned(bool pinned);
    void showSweep(Sweep sweep);
    void replace(Scene scene);
    void setViewport(const std::string& figure, const Viewport& viewport);
    void markOutdated();

signals:
    void resultChanged();
    void logArrived();
    /// The user made a selection. Each view scrolls to it.
    void selected();
    /// The user clicked an item that loads another launch, such as a sweep point.
    void launchChosen(const launchscope::Request& request);
    /// The user selected a call of the program. If it is a launch, the receiver shows it.
    void callSelected(uint32_t call);
    /// Emitted for every change except that of a viewport.
    void changed();
    void viewportChanged(const std::string& figure);

private:
    void showLog();

    Scene scene_;
};

}  // namespace launchscope::ui
