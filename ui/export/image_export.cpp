#include "export/image_export.h"

#include <QWidget>

#include "views/catalogue.h"

namespace launchscope::ui {
namespace {

void paintPage(const Canvas& canvas, const Figure& figure, const Scene& scene, QSizeF size) {
    const Theme& theme = canvas.theme;
    QRectF box = QRectF({}, size).adjusted(20, 12, -20, -12);
    const double heading = theme.getLineHeight() * 1.5;
    const bool empty = !figure.getPlaceholderText(scene).isEmpty();
    canvas.drawText({box.topLeft(), QSizeF(box.width(), heading)},
                    empty ? figure.getLabel() : figure.getTitle(scene), FontRole::Title, theme.textColour);
    box.setTop(box.top() + heading + 6);

    const QString caption = figure.getCaption(scene);
    const double top = box.bottom() - theme.measureParagraphHeight(box.width(), caption, FontRole::Small);
    canvas.drawParagraph({QPointF(box.left(), top), box.bottomRight()}, caption, FontRole::Small,
                         theme.muted);
    canvas.painter.fillRect(QRectF(box.left(), top - 6, box.width(), 1), theme.border);
    box.setBottom(top - 12);
    figure.draw(canvas, {scene, box});
}

}  // namespace

QSizeF computeLayoutSize(QSize imageSize, QSizeF design, QSizeF minSize) {
    const auto scaleToFit = [&](QSizeF size) {
        return std::min(imageSize.width() / size.width(), imageSize.height() / size.height());
    };
    return QSizeF(imageSize) / std::min(std::max(1.0, scaleToFit(design)), scaleToFit(minSize));
}

ImageExport makeImageExport(const Figure& figure, const Scene& scene) {
    return {[&figure, scene](QPainter& painter, QSize size) {
        painter.fillRect(QRect({}, size), scene.theme.surface);
        const QSizeF minSize = QSizeF(44, 26) * scene.theme.fontPixels;
        // On paper, text is at least as large as on a screen, if the figure fits.
        const QSizeF design = (QSizeF(size) * 96 / getDotsPerInch(size)).boundedTo({960, 540});
        const QSizeF layout = computeLayoutSize(size, design, minSize);
        painter.scale(size.width() / layout.width(), size.width() / layout.width());
        paintPage({painter, scene.theme}, figure, scene, layout);
    }};
}

ImageExport makeImageExport(QWidget& widget) {
    return {[&widget](QPainter& painter, QSize size) {
                painter.fillRect(QRect({}, size), widget.palette().window());
                const QSizeF fitted = QSizeF(widget.size()).scaled(size, Qt::KeepAspectRatio);
                const QSizeF margin = (QSizeF(size) - fitted) / 2;
                painter.translate(int(margin.width()), int(margin.height()));
                painter.scale(fitted.width() / widget.width(), fitted.width() / widget.width());
                widget.render(&painter);
            },
            true};
}

std::vector<NamedImageExport> makeImageExports(const Scene& scene) {
    std::vector<NamedImageExport> imageExports;
    for (const Figure* figure : getAllFigures()) {
        if (figure->getPlaceholderText(scene).isEmpty())
            imageExports.push_back({toQString(figure->getName()), makeImageExport(*figure, scene)});
    }
    return imageExports;
}

}  // namespace launchscope::ui
