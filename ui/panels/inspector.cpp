#include "panels/inspector.h"

#include <QScrollArea>
#include <QTimer>
#include <QVBoxLayout>

#include "editor/source_pane.h"
#include "panels/finding_list.h"
#include "panels/selection_view.h"

namespace launchscope::ui {

Inspector::Inspector(SceneModel& model, SourcePane* source) : QSplitter(Qt::Vertical) {
    auto* findings = new FindingList(model);
    connect(findings, &FindingList::fixChosen, this, &Inspector::fixChosen);
    auto* details = new QWidget;
    auto* column = new QVBoxLayout(details);
    column->setContentsMargins(11, 6, 9, 6);
    column->addWidget(findings);
    auto* selection = new SelectionView(model);
    column->addWidget(selection);
    column->addStretch();
    addWidget(makeScrollingCard(details));
    auto* scroll = findChild<QScrollArea*>();
    connect(findings, &FindingList::replaced, scroll, [scroll] { scroll->ensureVisible(0, 0); });
    // The delay lets the layout resize for the new text.
    auto* scrollTimer = new QTimer(this);
    scrollTimer->setSingleShot(true);
    scrollTimer->setInterval(20);
    connect(&model, &SceneModel::selected, scrollTimer, qOverload<>(&QTimer::start));
    connect(scrollTimer, &QTimer::timeout, scroll, [&model, scroll, selection] {
        const Scene& scene = model.getScene();
        const auto isSelected = [&](const Finding& finding) {
            return makeFindingSelection(scene.result, finding) == scene.state.selection;
        };
        // If a finding refers to the selection, keep the finding in view, because it has more detail.
        if (scene.state.selection == Selection() || std::ranges::any_of(scene.result.findings, isSelected))
            return;
        scroll->ensureVisible(0, selection->geometry().bottom(), 0, 6);
        scroll->ensureVisible(0, selection->y(), 0, 6);
    });

    addWidget(source);
    connect(findings, &FindingList::lineChosen, source, &SourcePane::goToLine);
}

}  // namespace launchscope::ui
