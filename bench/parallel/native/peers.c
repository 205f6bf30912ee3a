// Six of the loops of package loops under OpenMP. Usage: peers NAME SECONDS. It prints the nanoseconds of a call, and a checksum.
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The sizes, which cases.go repeats.
enum { SIDE = 2048, ROWS = 512, COLS = 1024, WIDTH = 768, HEIGHT = 512, POINTS = 1 << 15, DIMS = 64, BYTES = 1 << 22, GRID = 1024 };

// noipa keeps the sizes unknown, as they are to the Go functions.
#define LOOP __attribute__((noipa)) static

LOOP void matvec(float *restrict out, const float *restrict w, const float *restrict x, long rows, long cols) {
#pragma omp parallel for
    for (long r = 0; r < rows; r++) {
        float sum = 0;
        for (long i = 0; i < cols; i++)
            sum += w[r * cols + i] * x[i];
        out[r] = sum;
    }
}

LOOP void softmax(float *restrict out, const float *restrict in, long rows, long cols) {
#pragma omp parallel for
    for (long r = 0; r < rows; r++) {
        const float *src = in + r * cols;
        float *dst = out + r * cols, top = src[0], sum = 0;
        for (long i = 0; i < cols; i++)
            top = fmaxf(top, src[i]);
        for (long i = 0; i < cols; i++)
            sum += dst[i] = expf(src[i] - top);
        for (long i = 0; i < cols; i++)
            dst[i] *= 1 / sum;
    }
}

// gcc vectorises no loop around a while, so pixels go in blocks that step together.
LOOP void mandelbrot(int32_t *restrict out, long width, long height) {
    enum { BLOCK = 32 };
    float step = 3.0f / width;
#pragma omp parallel for schedule(dynamic)
    for (long y = 0; y < height; y++)
        for (long x = 0; x + BLOCK <= width; x += BLOCK) {
            float zr[BLOCK] = {0}, zi[BLOCK] = {0}, ci = y * step - 1;
            int32_t count[BLOCK] = {0};
            for (int k = 0, busy = 1; k < 256 && busy; k++) {
                busy = 0;
#pragma omp simd reduction(| : busy)
                for (int i = 0; i < BLOCK; i++) {
                    float r = zr[i], m = zi[i];
                    int inside = (r * r + m * m <= 4) & (count[i] == k);
                    zr[i] = r * r - m * m + ((int)x + i) * step - 2, zi[i] = 2 * r * m + ci;
                    count[i] += inside, busy |= inside;
                }
            }
            memcpy(out + y * width + x, count, sizeof count);
        }
}

typedef struct {
    float distance;
    long at;
} match;
#pragma omp declare reduction(closer : match : omp_out = omp_in.distance < omp_out.distance ? omp_in : omp_out) initializer(omp_priv = omp_orig)

LOOP long nearest(const float *restrict points, const float *restrict query, long count, long dims) {
    match best = {1e30f, 0};
#pragma omp parallel for reduction(closer : best)
    for (long p = 0; p < count; p++) {
        float distance = 0;
        for (long i = 0; i < dims; i++) {
            float d = points[p * dims + i] - query[i];
            distance += d * d;
        }
        if (distance < best.distance)
            best = (match){distance, p};
    }
    return best.at;
}

LOOP void histogram(int32_t *restrict counts, const uint8_t *restrict data, long n) {
    memset(counts, 0, 256 * sizeof *counts);
#pragma omp parallel for reduction(+ : counts[:256])
    for (long i = 0; i < n; i++)
        counts[data[i]]++;
}

LOOP void stencil(float *restrict out, const float *restrict in, long n) {
#pragma omp parallel for
    for (long y = 1; y < n - 1; y++)
        for (long i = y * n + 1; i < y * n + n - 1; i++)
            out[i] = 0.6f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

static uint32_t noise(uint32_t i) {
    i *= 0x9e3779b1;
    i = (i ^ i >> 15) * 0x85ebca6b;
    return i ^ i >> 13;
}

static _Alignas(4096) float in[SIDE * SIDE + SIDE], out[GRID * GRID];
static _Alignas(4096) int32_t counts[WIDTH * HEIGHT];
static _Alignas(4096) uint8_t bytes[BYTES];

static void run_matvec(void) { matvec(out, in, in + SIDE * SIDE, SIDE, SIDE); }
static void run_softmax(void) { softmax(out, in, ROWS, COLS); }
static void run_mandelbrot(void) { mandelbrot(counts, WIDTH, HEIGHT); }
static void run_nearest(void) { counts[0] = nearest(in, in + SIDE * SIDE, POINTS, DIMS); }
static void run_histogram(void) { histogram(counts, bytes, BYTES); }
static void run_stencil(void) { stencil(out, in, GRID); }

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {{"matvec", run_matvec},   {"softmax", run_softmax},     {"mandelbrot", run_mandelbrot},
             {"nearest", run_nearest}, {"histogram", run_histogram}, {"stencil", run_stencil}};

int main(int argc, char **argv) {
    void (*run)(void) = NULL;
    for (size_t i = 0; argc == 3 && i < sizeof cases / sizeof *cases; i++)
        if (!strcmp(argv[1], cases[i].name))
            run = cases[i].run;
    if (!run)
        return fputs("usage: peers NAME SECONDS\n", stderr), 2;
    for (uint32_t i = 0; i < sizeof in / sizeof *in; i++)
        in[i] = (noise(i) >> 8) / (float)(1 << 24);
    for (uint32_t i = 0; i < BYTES; i++)
        bytes[i] = noise(i);

    // The first turn warms up.
    double turn = atof(argv[2]), taken = 0, checksum = 0;
    for (int pass = 0; pass < 2; pass++) {
        double start = omp_get_wtime();
        long calls = 0;
        for (; calls == 0 || omp_get_wtime() - start < turn; calls++)
            run();
        taken = (omp_get_wtime() - start) / calls;
    }
    for (long i = 0; i < GRID * GRID; i++)
        checksum += (out[i] + (i < WIDTH * HEIGHT ? counts[i] : 0)) * (double)(i % 251 + 1);
    printf("%g %.17g\n", 1e9 * taken, checksum);
}
