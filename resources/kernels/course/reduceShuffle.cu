// A warp sums its 32 values from register to
// register, with no shared memory and no barrier.
__global__ void reduceShuffle(
    const int* in, int* out, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = i < n ? in[i] : 0;
  for (unsigned step = 16; step > 0; step /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, step);
  }
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}
