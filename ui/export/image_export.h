#pragma once

#include <QImage>
#include <functional>

#include "views/figure/figure.h"

class QWidget;

namespace launchscope::ui {

struct ImageExport {
    std::function<void(QPainter&, QSize)> paint;  ///< Paints the content at a size in pixels.
    bool needsUiThread = false;
};

struct NamedImageExport {
    QString name;
    ImageExport imageExport;
};

constexpr int kMinImageSide = 100;
constexpr int kMaxImageSide = 10'000;

/// Exports `figure` with a title above and a caption below. The result owns a copy of `scene`.
ImageExport makeImageExport(const Figure& figure, const Scene& scene);
/// Exports `widget` with its current layout, scaled to fit. `widget` must outlive the result.
ImageExport makeImageExport(QWidget& widget);
/// Returns an export for each figure that has data.
std::vector<NamedImageExport> makeImageExports(const Scene& scene);
/// Returns the logical size at which content designed for `design` fills an image of `imageSize` pixels with
/// proportional text. The result is at least `minSize`.
QSizeF computeLayoutSize(QSize imageSize, QSizeF design, QSizeF minSize);

/// Throws InputError unless `size` is 2D with each side in [kMinImageSide, kMaxImageSide].
QSize validateImageSize(const Dim3& size);
int getDotsPerInch(QSize imageSize);
/// Throws an InputError for an extension other than .png, .svg and .pdf.
void checkImageExtension(const QString& file);

/// Returns "add-index.svg" for `file` "add.svg" and `view` "index". Returns `file` if `view` is empty.
QString makeViewFileName(const QString& file, const QString& view);

// renderImage and saveImage may be called from runInBackground.

QImage renderImage(const ImageExport& imageExport, QSize size);
/// Replaces `file` atomically. Throws InputError on failure.
void saveImage(const ImageExport& imageExport, QSize size, const QString& file);

}  // namespace launchscope::ui
