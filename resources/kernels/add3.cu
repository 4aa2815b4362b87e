// No guard: every thread must have an element.
__global__ void add3(
    const int* a, const int* b, const int* c,
    int* out) {
  int i = threadIdx.x;
  out[i] = a[i] + b[i] + c[i];
}
