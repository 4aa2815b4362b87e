// A times x plus y, one element for each thread.
__global__ void saxpy(
    const float* x, const float* y, float* out,
    unsigned n, float a) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = a * x[i] + y[i];
  }
}
