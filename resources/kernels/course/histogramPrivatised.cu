// Each block counts in bins of its own, and adds them
// to out once.
__global__ void histogramPrivatised(
    const unsigned char* in, unsigned* out,
    unsigned n) {
  __shared__ unsigned bins[16];
  unsigned t = threadIdx.x, size = blockDim.x;
  for (unsigned b = t; b < 16; b += size) {
    bins[b] = 0;
  }
  __syncthreads();
  unsigned i = blockIdx.x * size + t;
  if (i < n) {
    unsigned bin = in[i] / 16;
    atomicAdd(&bins[bin], 1);
  }
  __syncthreads();
  for (unsigned b = t; b < 16; b += size) {
    atomicAdd(&out[b], bins[b]);
  }
}
