#include "editor/boundary_size_list.h"

#include <QPushButton>
#include <QVBoxLayout>

#include "data/launch_format.h"
#include "data/names.h"
#include "graphics/text.h"
#include "graphics/widgets.h"

namespace launchscope::ui {
namespace {

bool hasSameCode(const KernelFile& a, const KernelFile& b) {
    return a.text == b.text && a.kernel == b.kernel && a.defines == b.defines;
}

}  // namespace

BoundarySizeList::BoundarySizeList() : column_(new QVBoxLayout(this)) {
    auto* start = new QPushButton("Try boundary sizes");
    start->setObjectName("awkward");
    start->setToolTip(
        "Rerun at sizes that are not square or not a multiple of the block size, until one has an error");
    column_->setContentsMargins({});
    column_->setSpacing(2);
    column_->addWidget(start);
    connect(start, &QPushButton::clicked, this, [this] {
        clear();
        emit started();
    });
}

void BoundarySizeList::clear() {
    while (column_->count() > 1) delete column_->itemAt(1)->widget();
}

void BoundarySizeList::showRequest(const Request& request) {
    if (!request.file || !request_.file || !hasSameCode(*request.file, *request_.file)) clear();
    request_ = request;
    setVisible(request.file && !request.program);
}

void BoundarySizeList::addResult(const LaunchResult& result) {
    const Finding* worst = result.findings.empty() ? nullptr : &result.findings.front();
    auto* outcome =
        new QPushButton(formatQString("{} {}: ", worst ? "✗" : "✓", formatSize(result.launch.n)) +
                        (worst ? toQString(getEnumName(worst->kind)).replace('_', ' ') : "no finding"));
    outcome->setObjectName("trial");
    outcome->setProperty("faulty", worst != nullptr);
    outcome->setToolTip(escapeToolTip(worst ? toQString(worst->message) : "Load this launch"));
    outcome->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    column_->addWidget(outcome);
    Request request = result.request;
    request.timing = request_.timing;
    connect(outcome, &QPushButton::clicked, this, [this, request] { emit launchChosen(request); });
}

}  // namespace launchscope::ui
