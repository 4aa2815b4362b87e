#pragma once

#include <QWidget>

#include "scene/scene_model.h"

namespace launchscope::ui {

/// Chooses what to sweep over, and with which values, or asks for the best launch.
class SweepControl : public QWidget {
    Q_OBJECT

public:
    explicit SweepControl(const SceneModel& model);

signals:
    /// The receiver sets `plan.request`.
    void chosen(const launchscope::SweepPlan& plan);
    void rejected(const QString& reason);
};

}  // namespace launchscope::ui
