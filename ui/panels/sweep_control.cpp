#include "panels/sweep_control.h"

#include <QHBoxLayout>
#include <QLineEdit>

#include "data/launch_parse.h"
#include "graphics/widgets.h"
#include "support/error.h"

namespace launchscope::ui {

SweepControl::SweepControl(const SceneModel& model) {
    QComboBox* over = makeComboBox("over", "The setting to vary");
    over->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    over->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    over->addItems({"over N", "over block", "over grid", "over streams", "over work", "block by grid"});
    auto* values = new QLineEdit;
    values->setObjectName("values");
    values->setAccessibleName("Values");
    values->setPlaceholderText("default values");
    values->setToolTip("The values to try, such as 32, 64, 256 or 1k, 1M");
    values->setMinimumWidth(40);
    QToolButton* start = makeToolButton("Sweep", "Trace and time this launch at each value");
    QToolButton* best =
        makeToolButton("Find the best launch", "Search blocks, grids, host memory and streams");
    start->setObjectName("startSweep");
    best->setObjectName("best");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{over, values, start, best}) row->addWidget(part);
    for (QToolButton* button : {start, best}) button->setProperty("link", false);

    connect(&model, &SceneModel::changed, over, [&model, over, shown = SweepAxis::N]() mutable {
        const Sweep* drawn = model.getScene().sweep.get();
        if (drawn && std::exchange(shown, drawn->plan.over) != shown && shown != SweepAxis::Best)
            over->setCurrentIndex(int(shown));
    });
    const auto sweep = [this, over, values] {
        try {
            emit chosen({.over = SweepAxis(over->currentIndex()),
                         .values = parseSizes(values->text().toStdString())});
        } catch (const InputError& error) {
            emit rejected(error.what());
        }
    };
    connect(start, &QToolButton::clicked, this, sweep);
    connect(values, &QLineEdit::returnPressed, this, sweep);
    connect(over, &QComboBox::activated, this, [values, sweep] {
        values->clear();
        sweep();
    });
    connect(best, &QToolButton::clicked, this, [this] { emit chosen({.over = SweepAxis::Best}); });
}

}  // namespace launchscope::ui
