#define TILE 16

// There is a mistake in this kernel.
__global__ void matmulBroken(
    const float* a, const float* b, float* out,
    unsigned width, unsigned height, unsigned inner) {
  __shared__ float tileA[TILE][TILE];
  __shared__ float tileB[TILE][TILE];
  unsigned tx = threadIdx.x, ty = threadIdx.y;
  unsigned col = blockIdx.x * TILE + tx;
  unsigned row = blockIdx.y * TILE + ty;
  float sum = 0;
  for (unsigned k0 = 0; k0 < inner; k0 += TILE) {
    unsigned kA = k0 + tx, kB = k0 + ty;
    bool inA = row < height && kA < inner;
    bool inB = kB < inner && col < width;
    tileA[ty][tx] = inA ? a[row * inner + kA] : 0;
    tileB[ty][tx] = inB ? b[kB * width + col] : 0;
    __syncthreads();
    for (unsigned k = 0; k < TILE; ++k) {
      sum += tileA[ty][k] * tileB[k][tx];
    }
  }
  if (row < height && col < width) {
    out[row * width + col] = sum;
  }
}
