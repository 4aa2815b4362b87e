#include "panels/figure_controls.h"

#include <QCheckBox>
#include <QComboBox>

#include "graphics/widgets.h"
#include "metrics/occupancy.h"
#include "views/cells/colour_mapper.h"

namespace launchscope::ui {
namespace {

/// `choose` receives the index that the user selected. `syncWithScene` updates the box when the scene
/// changes.
QComboBox* makeSceneComboBox(SceneModel& model, const QString& name, const QString& toolTip,
                             const QStringList& items, const std::function<void(int)>& choose,
                             const std::function<void(QComboBox&, const Scene&)>& syncWithScene) {
    QComboBox* box = makeComboBox(name, toolTip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->addItems(items);
    QObject::connect(box, &QComboBox::activated, &model, choose);
    QObject::connect(&model, &SceneModel::changed, box,
                     [box, &model, syncWithScene] { syncWithScene(*box, model.getScene()); });
    return box;
}

void showBuffers(QComboBox& box, const Scene& scene) {
    box.setEnabled(scene.result.trace != nullptr);
    if (!scene.result.trace) return;
    QStringList names;
    for (const TracedBuffer& buffer : scene.result.trace->buffers) names << toQString(buffer.name);
    setComboBoxItems(box, names);
    box.setCurrentIndex(int(scene.getBufferIndex()));
}

QString formatCapabilityItem(int architecture) {
    return toQString("compute capability " + formatArchitecture(architecture));
}

}  // namespace

QWidget* makeBufferComboBox(SceneModel& model) {
    return makeSceneComboBox(
        model, "buffer", "The buffer that is shown", {}, [&model](int buffer) { model.showBuffer(buffer); },
        showBuffers);
}

QWidget* makeColourComboBox(SceneModel& model) {
    QStringList items;
    for (size_t mode = 0; mode < kColourModeNames.size(); ++mode)
        items << "by " + getColourModeLabel(ColourMode(mode));
    return makeSceneComboBox(
        model, "colour", "What the colours show", items,
        [&model](int mode) { model.setColourMode(ColourMode(mode)); },
        [](QComboBox& box, const Scene& scene) { box.setCurrentIndex(int(scene.state.colourMode)); });
}

QWidget* makeGroupComboBox(SceneModel& model) {
    return makeSceneComboBox(
        model, "group", "Group the timeline's rows by stream or by engine", {"by stream", "by engine"},
        [&model](int choice) { model.setByEngine(choice == 1); },
        [](QComboBox& box, const Scene& scene) { box.setCurrentIndex(int(scene.state.byEngine)); });
}

QWidget* makeArchitectureComboBox(SceneModel& model) {
    QStringList items;
    for (const int architecture : listKnownArchitectures()) items << formatCapabilityItem(architecture);
    return makeSceneComboBox(
        model, "capability", "The compute capability for which occupancy is calculated", items,
        [&model](int item) { model.setArchitecture(listKnownArchitectures()[item]); },
        [](QComboBox& box, const Scene& scene) {
            box.setCurrentIndex(box.findText(formatCapabilityItem(scene.getArchitecture())));
        });
}

QWidget* makeBaselineCheckBox(SceneModel& model) {
    auto* box = new QCheckBox("pin as baseline");
    box->setObjectName("baseline");
    box->setToolTip("Keep this run and this sweep, to compare them with later ones");
    QObject::connect(box, &QCheckBox::clicked, &model, &SceneModel::setBaselinePinned);
    QObject::connect(&model, &SceneModel::changed, box, [box, &model] {
        const Scene& scene = model.getScene();
        box->setChecked(scene.baseline.has_value());
        box->setEnabled(scene.baseline ||
                        (scene.timed.finished && scene.timed.verdict != Verdict::LaunchRejected));
    });
    return box;
}

QWidget* makeLogTimeCheckBox(SceneModel& model) {
    auto* box = new QCheckBox("log scale");
    box->setObjectName("log");
    QObject::connect(box, &QCheckBox::toggled, &model, &SceneModel::setLogTime);
    QObject::connect(&model, &SceneModel::changed, box,
                     [box, &model] { box->setChecked(model.getScene().state.logTime); });
    return box;
}

}  // namespace launchscope::ui
