// The spare column moves each row of the tile on by
// one bank, so that a column lies in 32 different
// banks.
__global__ void transposePadded(
    const float* in, float* out, unsigned width,
    unsigned height) {
  __shared__ float tile[32][32 + 1];
  unsigned tx = threadIdx.x, ty = threadIdx.y;
  unsigned x = blockIdx.x * blockDim.x + tx;
  unsigned y = blockIdx.y * blockDim.y + ty;
  if (x < width && y < height) {
    tile[ty][tx] = in[y * width + x];
  }
  __syncthreads();
  x = blockIdx.y * blockDim.y + tx;
  y = blockIdx.x * blockDim.x + ty;
  if (x < height && y < width) {
    out[y * height + x] = tile[tx][ty];
  }
}
