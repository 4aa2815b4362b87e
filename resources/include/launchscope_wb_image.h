// The part of wb.h that holds, reads and writes images. Channels are interleaved, with values from 0 to 1.
#pragma once

#include "launchscope_wb_data.h"

struct st_wbImage_t {
    int width;
    int height;
    int channels;
    int pitch;
    float* data;
};
typedef st_wbImage_t* wbImage_t;

#define wbImage_channels 3
#define wbImage_getWidth(image) ((image)->width)
#define wbImage_getHeight(image) ((image)->height)
#define wbImage_getChannels(image) ((image)->channels)
#define wbImage_getPitch(image) ((image)->pitch)
#define wbImage_getData(image) ((image)->data)
#define wbImage_setWidth(image, value) (wbImage_getWidth(image) = (value))
#define wbImage_setHeight(image, value) (wbImage_getHeight(image) = (value))
#define wbImage_setChannels(image, value) (wbImage_getChannels(image) = (value))
#define wbImage_setPitch(image, value) (wbImage_getPitch(image) = (value))
#define wbImage_setData(image, value) (wbImage_getData(image) = (value))

// The image takes ownership of `data`.
inline wbImage_t wbImage_new(int width, int height, int channels, float* data) {
    return new st_wbImage_t{width, height, channels, width * channels, data};
}

inline wbImage_t wbImage_new(int width, int height, int channels = wbImage_channels) {
    const size_t count = static_cast<size_t>(width) * height * channels;
    return wbImage_new(width, height, channels, static_cast<float*>(calloc(count, sizeof(float))));
}

inline void wbImage_delete(wbImage_t image) {
    if (image != nullptr) free(image->data);
    delete image;
}

inline float wbImage_getPixel(wbImage_t image, int x, int y, int channel) {
    return image->data[static_cast<size_t>(y) * image->pitch + x * image->channels + channel];
}

inline void wbImage_setPixel(wbImage_t image, int x, int y, int channel, float value) {
    image->data[static_cast<size_t>(y) * image->pitch + x * image->channels + channel] = value;
}

namespace launchscope_wb {

inline size_t getValueCount(wbImage_t image) {
    return static_cast<size_t>(image->width) * image->height * image->channels;
}

// Returns 0 if no number from 1 to 65,535 follows the whitespace and comments at `cursor`.
inline int parseImageNumber(const char*& cursor) {
    while (*(cursor += strspn(cursor, " \t\r\n")) == '#') cursor += strcspn(cursor, "\n");
    char* end = nullptr;
    const long number = strtol(cursor, &end, 10);
    cursor = end;
    return number > 0 && number <= USHRT_MAX ? static_cast<int>(number) : 0;
}

inline float clampIntensity(float value) {
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

}  // namespace launchscope_wb

// Reads a binary PPM (P6) or PGM (P5) file with 8 bits for each channel.
inline wbImage_t wbPPM_import(const char* path) {
    using namespace launchscope_wb;
    const std::string bytes = readFile(path);
    const int channels = bytes.compare(0, 2, "P6") == 0 ? 3 : bytes.compare(0, 2, "P5") == 0 ? 1 : 0;
    if (channels == 0) exitWithError(std::string(path) + " is not a binary PPM (P6) or PGM (P5) image.");
    const char* cursor = bytes.c_str() + 2;
    const int width = parseImageNumber(cursor);
    const int height = parseImageNumber(cursor);
    const int maxValue = parseImageNumber(cursor);
    if (width == 0 || height == 0 || maxValue == 0 || maxValue > UCHAR_MAX)
        exitWithError(std::string(path) + " needs a width, a height and a maximum value of at most 255.");
    const size_t offset = cursor + 1 - bytes.c_str();
    const size_t count = static_cast<size_t>(width) * height * channels;
    if (offset + count > bytes.size())
        exitWithError(std::string(path) + " has fewer pixels than its header states.");
    wbImage_t image = wbImage_new(width, height, channels);
    const unsigned char* values = reinterpret_cast<const unsigned char*>(bytes.data()) + offset;
    for (size_t index = 0; index < count; ++index)
        image->data[index] = static_cast<float>(values[index]) / maxValue;
    return image;
}

inline void wbPPM_export(const char* path, wbImage_t image) {
    using namespace launchscope_wb;
    if (image->channels != 1 && image->channels != 3)
        exitWithError("An exported image needs 1 or 3 channels.");
    FILE* file = openFile(path, "wb");
    fprintf(file, "P%d\n%d %d\n255\n", image->channels == 1 ? 5 : 6, image->width, image->height);
    for (size_t index = 0, count = getValueCount(image); index < count; ++index)
        fputc(static_cast<int>(clampIntensity(image->data[index]) * UCHAR_MAX + 0.5f), file);
    fclose(file);
}

inline wbImage_t wbImport(const char* path) {
    return wbPPM_import(path);
}

inline void wbExport(const char* path, wbImage_t image) {
    wbPPM_export(path, image);
}
