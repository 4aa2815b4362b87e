// There is a mistake in this kernel.
__global__ void grayscaleBroken(
    const unsigned char* rgb, unsigned char* out,
    unsigned width, unsigned height) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  unsigned i = y * width + x;
  if (i < width * height) {
    unsigned r = rgb[3 * i];
    unsigned g = rgb[3 * i + 1];
    unsigned b = rgb[3 * i + 2];
    out[i] = (21 * r + 72 * g + 7 * b) / 100;
  }
}
