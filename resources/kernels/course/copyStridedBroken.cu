// There is a mistake in this kernel.
__global__ void copyStridedBroken(
    const float* in, float* out, unsigned n,
    unsigned stride) {
  unsigned i = blockIdx.x + threadIdx.x;
  if (i < n) {
    float value = in[i * stride];
    out[i] = value;
  }
}
