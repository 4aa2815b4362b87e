// The index ignores blockIdx, so every block does the
// same job.
__global__ void addOneBlock(
    const int* a, const int* b, int* out, int n) {
  int i = threadIdx.x;
  if (i < n) {
    out[i] = a[i] + b[i];
  }
}
