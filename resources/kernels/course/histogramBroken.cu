// There is a mistake in this kernel.
__global__ void histogramBroken(
    const unsigned char* in, unsigned* out,
    unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    unsigned bin = in[i] / 16;
    out[bin] += 1;
  }
}
