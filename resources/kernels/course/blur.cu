// Each pixel becomes the mean of the 3x3 patch around
// it.
__global__ void blur(
    const unsigned char* in, unsigned char* out,
    int width, int height) {
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = 0, count = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      int row = y + dy, col = x + dx;
      if (row < 0 || row >= height) continue;
      if (col < 0 || col >= width) continue;
      sum += in[row * width + col];
      ++count;
    }
  }
  out[y * width + x] = sum / count;
}
