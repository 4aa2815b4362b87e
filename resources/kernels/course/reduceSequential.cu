// The upper half is added to the lower, so the
// threads at work stay together. The block must be a
// power of two.
__global__ void reduceSequential(
    const int* in, int* out, unsigned n) {
  __shared__ int part[1024];
  unsigned t = threadIdx.x, size = blockDim.x;
  unsigned i = blockIdx.x * size + t;
  part[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned step = size / 2; step > 0; step /= 2) {
    if (t < step) {
      part[t] += part[t + step];
    }
    __syncthreads();
  }
  if (t == 0) atomicAdd(out, part[0]);
}
