#include "panels/finding_list.h"

#include <QEvent>
#include <QPushButton>
#include <QTimer>
#include <QVBoxLayout>

#include "data/names.h"
#include "graphics/text.h"
#include "graphics/widgets.h"
#include "metrics/advice.h"
#include "metrics/program_summary.h"

namespace launchscope::ui {
namespace {

QLabel* makeFindingHeading(const Finding& finding, const std::string& location) {
    QString text = toQString(getEnumName(finding.kind)).replace('_', ' ');
    text[0] = text[0].toUpper();
    if (!location.empty()) text += ", " + toQString(location);
    if (finding.severity != Severity::Error) text += formatQString(" ({})", getEnumName(finding.severity));
    constexpr std::array kLabelStyles{LabelStyle::Error, LabelStyle::Warning, LabelStyle::Strong};
    return makeLabel(text, kLabelStyles.at(size_t(finding.severity)));
}

}  // namespace

FindingList::FindingList(SceneModel& model) : model_(model), column_(new QVBoxLayout(this)) {
    column_->setContentsMargins(0, 0, 0, 4);
    column_->addWidget(makeLabel("Findings", LabelStyle::Heading));
    connect(&model, &SceneModel::resultChanged, this, &FindingList::showFindings);
    // Disabled for an outdated result, whose fix would undo later changes.
    connect(&model, &SceneModel::changed, this, [this] { setEnabled(model_.getScene().resultIsCurrent); });
    hide();
}

FindingList::EntryLayout FindingList::makeEntryLayout(const LaunchResult& result, const Finding& finding) {
    EntryLayout entry{finding.kind,
                      finding.severity,
                      finding.file == 0 ? finding.line : 0,
                      finding.fixedRequest.has_value(),
                      isValidSelection(result, makeFindingSelection(result, finding)),
                      result.request.file.has_value()};
    if (!result.program) {
        if (finding.line != 0) entry.location = formatText("line {}", finding.line);
        return entry;
    }
    entry.location = formatFindingLocation(*result.program, finding);
    if (finding.hostFile == 0 && finding.hostLine != entry.line) entry.hostLine = finding.hostLine;
    if (finding.launchIndex && finding.launchIndex != result.launchIndex)
        entry.launchCall = result.program->launches[*finding.launchIndex].call;
    return entry;
}

void FindingList::showFindings() {
    const LaunchResult& result = model_.getScene().result;
    const std::vector<Finding> all = listFindingsAndAdvice(result);
    std::vector<EntryLayout> layouts;
    layouts.reserve(all.size());
    for (const Finding& finding : all) layouts.push_back(makeEntryLayout(result, finding));
    if (all == findings_ && layouts == layouts_ && result.notices == notices_) return;
    findings_ = all;
    if (layouts != layouts_ || result.notices != notices_) {
        layouts_ = layouts;
        notices_ = result.notices;
        rebuild();
    }
    for (size_t i = 0; i < all.size(); ++i) {
        textLabels_[i].first->setText(toQString(all[i].message));
        setTextOrHide(*textLabels_[i].second, toQString(all[i].fix));
    }
    emit replaced();
}

void FindingList::rebuild() {
    delete entries_;
    textLabels_.clear();
    entries_ = new QWidget;
    auto* list = new QVBoxLayout(entries_);
    list->setContentsMargins({});
    for (size_t i = 0; i < findings_.size(); ++i) list->addWidget(makeEntry(i));
    for (const std::string& notice : notices_)
        list->addWidget(makeLabel(toQString(notice), LabelStyle::Muted));
    column_->addWidget(entries_);
    setVisible(list->count() > 0);
}

bool FindingList::eventFilter(QObject* entry, QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress) emit lineChosen(entry->property("line").toInt());
    return false;
}

QWidget* FindingList::makeEntry(size_t index) {
    const Finding& finding = findings_[index];
    const EntryLayout& entryLayout = layouts_[index];
    auto* entry = new QFrame;
    entry->setProperty("severity", toQString(getEnumName(finding.severity)));
    if (entryLayout.line != 0) {
        entry->setProperty("line", finding.line);
        entry->setCursor(Qt::PointingHandCursor);
        entry->installEventFilter(this);
    }
    auto* column = new QVBoxLayout(entry);
    column->setContentsMargins(9, 6, 6, 7);
    column->setSpacing(4);
    column->addWidget(makeFindingHeading(finding, entryLayout.location));
    textLabels_.emplace_back(makeParagraph(), makeParagraph(LabelStyle::Strong));
    column->addWidget(textLabels_.back().first);
    column->addWidget(textLabels_.back().second);

    auto* buttons = new QHBoxLayout;
    column->addLayout(buttons);
    const auto addButton = [&](const QString& text, const QString& name, auto action) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        buttons->addWidget(button);
        connect(button, &QPushButton::clicked, this, action);
    };
    if (finding.fixedRequest)
        addButton("Apply fix", "fix",
                  [this, index] { emit fixChosen(Request(findings_[index].fixedRequest.value())); });
    if (layouts_[index].hasSelection)
        addButton("Show", "show", [this, index] {
            model_.select(makeFindingSelection(model_.getScene().result, findings_[index]));
        });
    if (entryLayout.line != 0)
        addButton(formatQString("Line {}", finding.line), "line",
                  [this, line = finding.line] { emit lineChosen(line); });
    if (entryLayout.hostLine != 0)
        addButton(formatQString("Host line {}", entryLayout.hostLine), "host line",
                  [this, line = entryLayout.hostLine] { emit lineChosen(line); });
    if (entryLayout.launchCall) {
        // Deferred, because showing the launch deletes this button.
        const auto selectCall = [this, call = *entryLayout.launchCall] {
            const auto& run = model_.getScene().result.program;
            if (run && call < run->calls.size()) model_.selectCall(call);
        };
        addButton(formatQString("Launch {}", *finding.launchIndex), "show launch",
                  [this, selectCall] { QTimer::singleShot(0, this, selectCall); });
    }
    buttons->addStretch();
    if (finding.fixedRequest && layouts_[index].isUserFile) {
        QLabel* scope = makeParagraph(LabelStyle::Muted);
        scope->setObjectName("fix scope");
        scope->setText("Apply fix changes only the launch controls. The file is unchanged.");
        column->addWidget(scope);
    }
    return entry;
}

}  // namespace launchscope::ui
