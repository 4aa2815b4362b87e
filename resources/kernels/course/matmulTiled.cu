#define TILE 16

// A block loads each tile once, and uses each value TILE times.
__global__ void matmulTiled(
        const float* a, const float* b, float* out, unsigned width,
        unsigned height) {
    __shared__ float tileA[TILE][TILE];
    __shared__ float tileB[TILE][TILE];
    unsigned tx = threadIdx.x, col = blockIdx.x * TILE + tx;
    unsigned ty = threadIdx.y, row = blockIdx.y * TILE + ty;
    float sum = 0;
    for (unsigned k0 = 0; k0 < width; k0 += TILE) {
        bool inA = row < height && k0 + tx < width;
        bool inB = k0 + ty < width && col < width;
        tileA[ty][tx] = inA ? a[row * width + k0 + tx] : 0;
        tileB[ty][tx] = inB ? b[(k0 + ty) * width + col] : 0;
        __syncthreads();
        for (unsigned k = 0; k < TILE; ++k) {
            sum += tileA[ty][k] * tileB[k][tx];
        }
        __syncthreads();
    }
    if (row < height && col < width) {
        out[row * width + col] = sum;
    }
}
