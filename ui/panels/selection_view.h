#pragma once

#include "graphics/widgets.h"
#include "scene/scene_model.h"

namespace launchscope::ui {

/// Shows the selection's description, and its index formula with the actual values.
class SelectionView : public QWidget {
public:
    explicit SelectionView(SceneModel& model);

private:
    void showSelection(const Scene& scene);
    void showIndexFormula(const Scene& scene);

    QLabel* hint_;
    QLabel* title_;
    QLabel* headline_;
    QLabel* warning_;
    QLabel* formula_;
    QLabel* facts_;
};

}  // namespace launchscope::ui
