// One element for each thread. The guard stops the
// threads past the end.
__global__ void add(
    const float* a, const float* b, float* out,
    unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = a[i] + b[i];
  }
}
