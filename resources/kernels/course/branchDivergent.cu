// Even and odd threads part ways, so every warp runs
// both sides, each with half of its lanes.
__global__ void branchDivergent(
    const int* a, const int* b, int* out, unsigned n,
    int rounds) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int x;
  if (i % 2 == 0) {
    x = a[i];
    for (int k = 0; k < rounds; ++k) x = 3 * x + 1;
  } else {
    x = b[i];
    for (int k = 0; k < rounds; ++k) x = 2 * x + 3;
  }
  out[i] = x;
}
