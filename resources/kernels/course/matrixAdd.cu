// x runs along a row, and y down a column.
__global__ void matrixAdd(
    const float* a, const float* b, float* out,
    unsigned width, unsigned height) {
  unsigned col = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < height && col < width) {
    unsigned i = row * width + col;
    out[i] = a[i] + b[i];
  }
}
