// Counts bytes in 16 bins, which all threads of the
// grid share.
__global__ void histogramAtomic(
    const unsigned char* in, unsigned* out,
    unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    unsigned bin = in[i] / 16;
    atomicAdd(&out[bin], 1);
  }
}
