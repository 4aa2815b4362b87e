// A square block turns its tile in shared memory, so
// that a warp both reads and writes global memory
// along rows.
__global__ void transposeTiled(
    const float* in, float* out, unsigned width,
    unsigned height) {
  __shared__ float tile[32][32];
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
