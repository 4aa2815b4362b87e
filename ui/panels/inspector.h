#pragma once

#include <QSplitter>

#include "scene/scene_model.h"

namespace launchscope::ui {

class SourcePane;

/// The findings and the selection, above the kernel's source.
class Inspector : public QSplitter {
    Q_OBJECT

public:
    Inspector(SceneModel& model, SourcePane* source);

signals:
    void fixChosen(const launchscope::Request& request);
};

}  // namespace launchscope::ui
