// Each thread reads a whole row of a and a whole
// column of b. a is inner x height, b is width x
// inner, and out is width x height.
__global__ void matmulNaive(
    const float* a, const float* b, float* out,
    unsigned width, unsigned height, unsigned inner) {
  unsigned col = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < height && col < width) {
    float sum = 0;
    for (unsigned k = 0; k < inner; ++k) {
      sum += a[row * inner + k] * b[k * width + col];
    }
    out[row * width + col] = sum;
  }
}
