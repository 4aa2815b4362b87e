// There is a mistake in this kernel.
__global__ void matrixAddBroken(
    const float* a, const float* b, float* out,
    unsigned width, unsigned height) {
  unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < height && col < width) {
    unsigned i = row * width + col;
    out[i] = a[i] + b[i];
  }
}
