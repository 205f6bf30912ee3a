// The benchmark's kernels in CUDA C++. "peers NAME" prints the seconds of one launch, and the checksum of its output.
// Sizes, inputs and the way of timing are those of the Go program.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

constexpr int TILE = 16;

__global__ void sgemm(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b, int n) {
    __shared__ float ta[TILE][TILE], tb[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        ta[y][x] = a[row * n + t + x];
        tb[y][x] = b[(t + y) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += ta[y][k] * tb[k][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

__global__ void reduce(float *__restrict__ sums, const float *__restrict__ in) {
    __shared__ float part[256];
    int l = threadIdx.x;
    part[l] = in[blockIdx.x * 256 + l];
    __syncthreads();
#pragma unroll
    for (int step = 128; step > 0; step >>= 1) {
        if (l < step)
            part[l] += part[l + step];
        __syncthreads();
    }
    if (l == 0)
        sums[blockIdx.x] = part[0];
}

__global__ void scan(int *__restrict__ out, const int *__restrict__ in) {
    __shared__ int part[256];
    int l = threadIdx.x, i = blockIdx.x * 256 + l;
    part[l] = in[i];
    __syncthreads();
#pragma unroll
    for (int step = 1; step < 256; step <<= 1) {
        int left = l >= step ? part[l - step] : 0;
        __syncthreads();
        part[l] += left;
        __syncthreads();
    }
    out[i] = part[l];
}

__global__ void nbody(float4 *__restrict__ acc, const float4 *__restrict__ bodies, int n, float soft) {
    __shared__ float tx[128], ty[128], tz[128], mass[128];
    int l = threadIdx.x, i = blockIdx.x * 128 + l;
    float4 p = bodies[i];
    float ax = 0, ay = 0, az = 0;
    for (int t = 0; t < n; t += 128) {
        float4 q = bodies[t + l];
        tx[l] = q.x, ty[l] = q.y, tz[l] = q.z, mass[l] = q.w;
        __syncthreads();
        for (int j = 0; j < 128; j++) {
            float dx = tx[j] - p.x, dy = ty[j] - p.y, dz = tz[j] - p.z;
            float inv = 1 / sqrtf(dx * dx + dy * dy + dz * dz + soft);
            float s = mass[j] * inv * inv * inv;
            ax += dx * s, ay += dy * s, az += dz * s;
        }
        __syncthreads();
    }
    acc[i] = make_float4(ax, ay, az, 0);
}

__global__ void histogram(unsigned *__restrict__ bins, const uchar4 *__restrict__ in) {
    __shared__ unsigned part[256];
    int l = threadIdx.x, base = blockIdx.x * 256 * 16;
    part[l] = 0;
    __syncthreads();
    for (int i = 0; i < 16; i++) {
        uchar4 v = in[base + i * 256 + l];
        atomicAdd(&part[v.x], 1);
        atomicAdd(&part[v.y], 1);
        atomicAdd(&part[v.z], 1);
        atomicAdd(&part[v.w], 1);
    }
    __syncthreads();
    atomicAdd(&bins[l], part[l]);
}

__global__ void transpose(float *__restrict__ out, const float *__restrict__ in, int n) {
    __shared__ float tile[TILE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y, x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE;
    tile[y][x] = in[(y0 + y) * n + x0 + x];
    __syncthreads();
    out[(x0 + y) * n + y0 + x] = tile[x][y];
}

__global__ void saxpy(float a, const float *__restrict__ x, float *__restrict__ y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

__global__ void empty() {}

static void must(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

static uint32_t noise(uint32_t i) {
    i *= 0x9e3779b1u;
    i = (i ^ i >> 15) * 0x85ebca6bu;
    return i ^ i >> 13;
}

static float fraction(uint32_t i) { return float(noise(i) >> 8) / (1 << 24); }

template <class T> static T *input(size_t n, T (*at)(uint32_t), uint32_t first = 0) {
    std::vector<T> host(n);
    for (size_t i = 0; i < n; i++)
        host[i] = at(first + i);
    T *device;
    must(cudaMalloc(&device, n * sizeof(T)));
    must(cudaMemcpy(device, host.data(), n * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

static void *output;
static size_t outputWords;

static void *zeroed(size_t words) {
    must(cudaMalloc(&output, 4 * words));
    must(cudaMemset(output, 0, 4 * words));
    outputWords = words;
    return output;
}

static std::function<void()> prepare(const std::string &name) {
    constexpr int N = 1 << 26;
    if (name == "sgemm") {
        constexpr int n = 2048;
        float *c = (float *)zeroed(n * n), *a = input(n * n, fraction), *b = input(n * n, fraction, n * n);
        return [=] { sgemm<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(c, a, b, n); };
    }
    if (name == "reduce") {
        float *sums = (float *)zeroed(N / 256), *in = input(N, fraction);
        return [=] { reduce<<<N / 256, 256>>>(sums, in); };
    }
    if (name == "scan") {
        int *out = (int *)zeroed(N), *in = (int *)input(N, noise);
        return [=] { scan<<<N / 256, 256>>>(out, in); };
    }
    if (name == "nbody") {
        constexpr int n = 1 << 16;
        float4 *acc = (float4 *)zeroed(4 * n), *bodies = (float4 *)input(4 * n, fraction);
        return [=] { nbody<<<n / 128, 128>>>(acc, bodies, n, 0.01f); };
    }
    if (name == "histogram") {
        unsigned *bins = (unsigned *)zeroed(256);
        uchar4 *in = (uchar4 *)input(N, noise);
        return [=] { histogram<<<N / 16 / 256, 256>>>(bins, in); };
    }
    if (name == "transpose") {
        constexpr int n = 8192;
        float *out = (float *)zeroed(n * n), *in = input(n * n, fraction);
        return [=] { transpose<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(out, in, n); };
    }
    if (name == "saxpy" || name == "copy") {
        float *y = (float *)zeroed(2 * N), *x = input(2 * N, fraction);
        if (name == "copy")
            return [=] { must(cudaMemcpyAsync(y, x, 8 * size_t(N), cudaMemcpyDeviceToDevice)); };
        return [=] { saxpy<<<2 * N / 256, 256>>>(1.5f, x, y, 2 * N); };
    }
    if (name != "launch") {
        fprintf(stderr, "no benchmark is named %s\n", name.c_str());
        exit(2);
    }
    zeroed(1);
    return [] {
        empty<<<1, 1>>>();
        must(cudaDeviceSynchronize());
    };
}

int main(int argc, char **argv) {
    auto launch = prepare(argc == 2 ? argv[1] : "");
    launch();
    must(cudaGetLastError());
    std::vector<uint32_t> words(outputWords);
    must(cudaMemcpy(words.data(), output, 4 * outputWords, cudaMemcpyDeviceToHost));
    bool integers = argv[1] == std::string("scan") || argv[1] == std::string("histogram");
    double checksum = 0;
    for (size_t i = 0; i < words.size(); i++) {
        float x;
        memcpy(&x, &words[i], 4);
        checksum += (integers ? double(words[i]) : double(std::abs(x))) * (i % 251 + 1);
    }

    constexpr int batches = 15, launches = 20;
    std::vector<double> seconds;
    for (int batch = 0; batch < batches; batch++) {
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; i++)
            launch();
        must(cudaDeviceSynchronize());
        seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / launches);
    }
    std::sort(seconds.begin(), seconds.end());
    printf("%g %.17g\n", seconds[batches / 2], checksum);
}
