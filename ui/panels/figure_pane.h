#pragma once

#include <vector>

#include "export/image_export.h"
#include "graphics/widgets.h"
#include "panels/figure_view.h"

class QHBoxLayout;
class QScrollBar;
class QStackedLayout;

namespace launchscope::ui {

/// One figure under its name, or several under tabs, with buttons to fit, copy and save the one shown.
class FigurePane : public Card {
    Q_OBJECT

public:
    FigurePane(SceneModel& model, const std::vector<const Figure*>& figures);

    FigureView& getView() const;
    /// Adds `control`, which is visible while one of `figures` is shown. It goes in the header, or below the
    /// tabs if there are any.
    void addControl(const std::vector<const Figure*>& figures, QWidget* control);
    void addControlStretch();
    /// If `shown` is false, the current figure's label replaces the tabs.
    void showTabs(bool shown);

signals:
    /// A tab was double-clicked.
    void maximizeToggled();

private:
    void addHeading(const std::vector<const Figure*>& figures);
    void addButtons();
    void syncWithView();
    ImageExport makeViewExport() const { return makeImageExport(getView().getFigure(), model_.getScene()); }

    SceneModel& model_;
    QHBoxLayout* header_;
    QHBoxLayout* controls_;
    QStackedLayout* views_;
    QScrollBar* scroll_;
    QToolButton* fit_;
    QLabel* heading_ = nullptr;
};

}  // namespace launchscope::ui
