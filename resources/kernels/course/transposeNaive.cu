// A warp reads along a row, but writes down a column.
__global__ void transposeNaive(
    const float* in, float* out, unsigned width,
    unsigned height) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    float value = in[y * width + x];
    out[x * height + y] = value;
  }
}
