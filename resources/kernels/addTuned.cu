// Near the end, inputs are marked as read once, so
// that the cache keeps the output instead.
__device__ float4
loadFour(const float* from, size_t elementsLeft) {
  return elementsLeft <= (1 << 22)
             ? __ldcs((const float4*)from)
             : __ldg((const float4*)from);
}

// Four elements for each thread, in 16-byte accesses.
// Thread 0 also takes those before the first 16-byte
// boundary.
__global__ void addTuned(
    const float* a, const float* b, float* out,
    unsigned n) {
  unsigned thread =
      blockIdx.x * blockDim.x + threadIdx.x;
  size_t first =
      (0 - size_t(out)) % 16 / 4 + 4 * size_t(thread);
  size_t end = min(first + 4, size_t(n));
  if (end == first + 4 &&
      (size_t(a + first) | size_t(b + first)) % 16 ==
          0) {
    float4 x = loadFour(a + first, n - first);
    float4 y = loadFour(b + first, n - first);
    *(float4*)(out + first) = {
        x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
    if (thread != 0) return;
    end = first;
  }
#pragma unroll 1
  for (size_t i = thread == 0 ? 0 : first; i < end;
       ++i) {
    out[i] = a[i] + b[i];
  }
}
