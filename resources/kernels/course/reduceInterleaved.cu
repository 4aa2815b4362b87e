// A tree of sums. The threads at work lie ever
// further apart, so the warps diverge.
__global__ void reduceInterleaved(
    const int* in, int* out, unsigned n) {
  __shared__ int part[1024];
  unsigned t = threadIdx.x, size = blockDim.x;
  unsigned i = blockIdx.x * size + t;
  part[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned step = 1; step < size; step *= 2) {
    if (t % (2 * step) == 0 && t + step < size) {
      part[t] += part[t + step];
    }
    __syncthreads();
  }
  if (t == 0) atomicAdd(out, part[0]);
}
