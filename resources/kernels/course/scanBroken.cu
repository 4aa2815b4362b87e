// There is a mistake in this kernel.
__global__ void scanBroken(
    const int* in, int* out, unsigned n) {
  __shared__ int part[1024];
  unsigned t = threadIdx.x, size = blockDim.x;
  int carry = 0;
  for (unsigned first = 0; first < n; first += size) {
    unsigned i = first + t;
    part[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned step = 1; step < size; step *= 2) {
      if (t >= step) part[t] += part[t - step];
      __syncthreads();
    }
    if (i < n) out[i] = carry + part[t];
    carry += part[size - 1];
    __syncthreads();
  }
}
