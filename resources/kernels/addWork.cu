// The sum, then `work` multiply-adds.
__global__ void addWork(
    const float* a, const float* b, float* out,
    unsigned n, unsigned work) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float sum = a[i] + b[i];
#pragma unroll 16
    for (unsigned k = 0; k < work; ++k) {
      sum = fmaf(sum, 0.99999f, 0.00001f);
    }
    out[i] = sum;
  }
}
