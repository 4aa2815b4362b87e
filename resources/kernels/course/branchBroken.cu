// There is a mistake in this kernel.
__global__ void branchBroken(
    const int* a, const int* b, int* out, unsigned n,
    int rounds) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int x;
  if (i % 2 == 0) {
    x = a[i];
    __syncthreads();
    for (int k = 0; k < rounds; ++k) x = 3 * x + 1;
  } else {
    x = b[i];
    __syncthreads();
    for (int k = 0; k < rounds; ++k) x = 2 * x + 3;
  }
  out[i] = x;
}
