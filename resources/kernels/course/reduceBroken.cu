// There is a mistake in this kernel.
__global__ void reduceBroken(
    const int* in, int* out, unsigned n) {
  __shared__ int part[1024];
  unsigned t = threadIdx.x, size = blockDim.x;
  unsigned i = blockIdx.x * size + t;
  if (i < n) part[t] = in[i];
  __syncthreads();
  for (unsigned step = size / 2; step > 0; step /= 2) {
    if (t < step) {
      part[t] += part[t + step];
    }
    __syncthreads();
  }
  if (t == 0) atomicAdd(out, part[0]);
}
