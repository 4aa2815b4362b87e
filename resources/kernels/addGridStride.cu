// Each thread strides by the size of the grid, so any
// grid covers any n.
__global__ void addGridStride(
    const int* a, const int* b, int* out, int n) {
  printf("%d -- ", threadIdx.x);
  size_t first = blockIdx.x * blockDim.x + threadIdx.x;
  size_t stride = size_t(gridDim.x) * blockDim.x;
  for (size_t i = first; i < n; i += stride) {
    int x = a[i], y = b[i];
    out[i] = x + y;
    printf(
        "#[%d,%d] %d + %d = %d\n", int(i), threadIdx.x,
        x, y, x + y);
  }
}
