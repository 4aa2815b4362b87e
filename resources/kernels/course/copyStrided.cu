// Neighbouring threads read far apart, and write side
// by side.
__global__ void copyStrided(
    const float* in, float* out, unsigned n,
    unsigned stride) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float value = in[i * stride];
    out[i] = value;
  }
}
