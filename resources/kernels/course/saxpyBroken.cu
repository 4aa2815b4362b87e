// There is a mistake in this kernel.
__global__ void saxpyBroken(
    const float* x, const float* y, float* out,
    unsigned /*n*/, float a) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a * x[i] + y[i];
}
