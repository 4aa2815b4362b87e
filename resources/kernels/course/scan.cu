// out[i] = in[0] + ... + in[i]. One block takes the
// array a chunk at a time, and doubles the reach of
// its sums at each step.
__global__ void scan(
    const int* in, int* out, unsigned n) {
  __shared__ int part[1024];
  unsigned t = threadIdx.x, size = blockDim.x;
  int carry = 0;
  for (unsigned first = 0; first < n; first += size) {
    unsigned i = first + t;
    part[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned step = 1; step < size; step *= 2) {
      int left = t >= step ? part[t - step] : 0;
      __syncthreads();
      part[t] += left;
      __syncthreads();
    }
    if (i < n) out[i] = carry + part[t];
    carry += part[size - 1];
    __syncthreads();
  }
}
