//go:build cgo && amd64

#include <immintrin.h>
#include <stdint.h>

#include "intrinsics.h"

#define EACH(i, n) _Pragma("GCC unroll 16") for (long i = 0; i < (n); i++)

// A tile of 8 rows and two panels.
__attribute__((target("avx512f,avx512bf16"))) void bfloat16_dot(void *product, const void *left, const void *right, long n) {
	float *c = product;
	const uint32_t *a = left, *b = right; // pairs
	long depth = n / 2;
	for (long j = 0; j < n; j += 32) {
		for (long i = 0; i < n; i += 8) {
			__m512 sums[8][2];
			EACH(r, 8) EACH(p, 2) sums[r][p] = _mm512_setzero_ps();
			for (long k = 0; k < depth; k++) {
				__m512bh y[2];
				EACH(p, 2) y[p] = (__m512bh)_mm512_loadu_si512(b + j * depth + (p * depth + k) * 16);
				EACH(r, 8) {
					__m512bh x = (__m512bh)_mm512_set1_epi32(a[(i + r) * depth + k]);
					EACH(p, 2) sums[r][p] = _mm512_dpbf16_ps(sums[r][p], x, y[p]);
				}
			}
			EACH(r, 8) EACH(p, 2) _mm512_storeu_ps(c + (i + r) * n + j + 16 * p, sums[r][p]);
		}
	}
}

// Without that instruction it is best to widen each element once, and to multiply float32 in tiles of two registers' width.
#define BY_FMA(name, isa, vector, prefix, rows) \
	__attribute__((target(isa))) void name(void *product, const void *left, const void *right, long n, void *scratch) { \
		enum { lanes = sizeof(vector) / 4, width = 2 * lanes }; \
		typedef uint32_t __attribute__((vector_size(sizeof(vector)), aligned(4), may_alias)) words; \
		float *c = product; \
		const uint16_t *restrict narrow = left; \
		const uint32_t *restrict pairs = right; \
		uint32_t *restrict a = scratch, *restrict b = a + n * n; \
		for (long i = 0; i < n * n; i++) a[i] = (uint32_t)narrow[i] << 16; \
		for (long j = 0; j < n; j += width) { \
			for (long k = 0; k < n; k += 2) { \
				EACH(p, 2) { \
					words both = *(const words *)(pairs + ((j + p * lanes / 16 * 16) * n + 16 * k) / 2 + p * lanes % 16); \
					*(words *)(b + k * width + p * lanes) = both << 16; \
					*(words *)(b + (k + 1) * width + p * lanes) = both & 0xffff0000; \
				} \
			} \
			for (long i = 0; i < n; i += rows) { \
				vector sums[rows][2]; \
				EACH(r, rows) EACH(p, 2) sums[r][p] = prefix##_setzero_ps(); \
				_Pragma("GCC unroll 2") for (long k = 0; k < n; k++) { \
					vector y[2]; \
					EACH(p, 2) y[p] = prefix##_load_ps((float *)b + k * width + p * lanes); \
					EACH(r, rows) { \
						vector x = prefix##_set1_ps(((aliased *)a)[(i + r) * n + k]); \
						EACH(p, 2) sums[r][p] = prefix##_fmadd_ps(x, y[p], sums[r][p]); \
					} \
				} \
				EACH(r, rows) EACH(p, 2) prefix##_storeu_ps(c + (i + r) * n + j + p * lanes, sums[r][p]); \
			} \
		} \
	}

typedef float __attribute__((may_alias)) aliased;

BY_FMA(bfloat16_avx2, "avx2,fma", __m256, _mm256, 6)
BY_FMA(bfloat16_avx512, "avx512f,avx512bw", __m512, _mm512, 8)
