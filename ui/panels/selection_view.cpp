#include "panels/selection_view.h"

#include <QVBoxLayout>

#include "graphics/text.h"
#include "scene/description.h"
#include "scene/index_formula.h"

namespace launchscope::ui {
namespace {

QString formatFactTable(const Description& description, const Theme& theme) {
    QString rows;
    for (const auto& [name, value] : description.facts) {
        rows +=
            QString(
                "<tr><td style='color:%1; padding-right:10px; white-space:nowrap'>%2</td><td>%3</td></tr>")
                .arg(theme.muted.name(), toQString(name).toHtmlEscaped(), toQString(value).toHtmlEscaped());
    }
    return rows.isEmpty() ? rows : "<table>" + rows + "</table>";
}

}  // namespace

SelectionView::SelectionView(SceneModel& model)
    : hint_(makeLabel("Click an element, a thread, a block or a copy to highlight it in every view.",
                      LabelStyle::Muted)),
      title_(makeLabel({}, LabelStyle::Strong)),
      headline_(makeLabel({})),
      warning_(makeLabel({}, LabelStyle::Error)),
      formula_(makeLabel({}, LabelStyle::Code)),
      facts_(makeLabel({})) {
    title_->setObjectName("selectionTitle");
    formula_->setObjectName("arithmetic");
    facts_->setTextFormat(Qt::RichText);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(5);
    column->addWidget(makeLabel("Selection", LabelStyle::Heading));
    for (QLabel* label : {hint_, title_, headline_, warning_, formula_, facts_}) column->addWidget(label);
    connect(&model, &SceneModel::changed, this, [this, &model] { showSelection(model.getScene()); });
    showSelection(model.getScene());
}

void SelectionView::showSelection(const Scene& scene) {
    const bool selected = isValidSelection(scene.result, scene.state.selection);
    const Description text =
        selected ? describeSelection(scene.result, scene.state.selection) : Description();
    hint_->setVisible(!selected);
    setTextOrHide(*title_, toQString(text.title));
    setTextOrHide(*headline_, toQString(text.headline));
    setTextOrHide(*warning_, toQString(text.warning));
    setTextOrHide(*facts_, formatFactTable(text, scene.theme));
    showIndexFormula(scene);
}

void SelectionView::showIndexFormula(const Scene& scene) {
    const Highlight& highlight = scene.highlight;
    std::optional<IndexFormula> formula;
    if (highlight.index && highlight.threads.end - highlight.threads.begin == 1) {
        const auto owner = findOwner(scene.getBuffer(), *highlight.index);
        if (owner && getOwnerThread(*owner) == highlight.threads.begin)
            formula = explainElement(scene.result, scene.getBuffer(), *highlight.index);
    }
    setTextOrHide(*formula_, formula ? toQString(formula->symbols + "\n" + formula->numbers) : QString());
}

}  // namespace launchscope::ui
