//go:build cgo && amd64

#include <immintrin.h>
#include <stdint.h>

#include "intrinsics.h"

#define EACH(i, n) _Pragma("GCC unroll 16") for (long i = 0; i < (n); i++)

typedef struct {
	float scale;
	uint8_t nibbles[16];
} weights;

typedef struct {
	float scale;
	int8_t values[32];
} inputs;

// Nibbles are multiplied as unsigned numbers. What their bias of 8 adds depends on the inputs alone, so rows share it.
// Four rows at a time, and a block in each register.
#define BY_BLOCKS(name, isa, unbias, dot) \
	__attribute__((target(isa))) void name(void *out, const void *matrix, const void *vector, long rows, long blocks) { \
		const inputs *x = vector; \
		const __m256i zero = _mm256_setzero_si256(), eights = _mm256_set1_epi8(8), shifts = _mm256_setr_epi64x(0, 0, 4, 4); \
		for (long i = 0; i < rows; i += 4) { \
			const weights *tile = (const weights *)matrix + i * blocks; \
			__m256 sums[4]; \
			EACH(r, 4) sums[r] = _mm256_setzero_ps(); \
			for (long b = 0; b < blocks; b++) { \
				__m256i y = _mm256_loadu_si256((const void *)x[b].values), start = unbias; \
				__m256 scale = _mm256_set1_ps(x[b].scale); \
				EACH(r, 4) { \
					const weights *w = tile + r * blocks + b; \
					__m256i twice = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)w->nibbles)); \
					__m256i q = _mm256_and_si256(_mm256_srlv_epi64(twice, shifts), _mm256_set1_epi8(15)); \
					sums[r] = _mm256_fmadd_ps(_mm256_cvtepi32_ps(dot), _mm256_mul_ps(scale, _mm256_set1_ps(w->scale)), sums[r]); \
				} \
			} \
			__m256 total = _mm256_hadd_ps(_mm256_hadd_ps(sums[0], sums[1]), _mm256_hadd_ps(sums[2], sums[3])); \
			_mm_storeu_ps((float *)out + i, _mm_add_ps(_mm256_castps256_ps128(total), _mm256_extractf128_ps(total, 1))); \
		} \
	}

BY_BLOCKS(q4_avx2, "avx2,fma", _mm256_sub_epi16(zero, _mm256_maddubs_epi16(eights, y)),
	_mm256_madd_epi16(_mm256_add_epi16(start, _mm256_maddubs_epi16(q, y)), _mm256_set1_epi16(1)))
BY_BLOCKS(q4_avxvnni, "avx2,fma,avxvnni", _mm256_sub_epi32(zero, _mm256_dpbusd_avx_epi32(zero, eights, y)),
	_mm256_dpbusd_avx_epi32(start, q, y))

// Four blocks of inputs, a block in each quarter of a register.
typedef struct {
	__m512i low, high, start;
	__m512 scales;
} quad;

// Four rows at a time, and four blocks in each register. The inputs are rearranged for that once.
__attribute__((target("avx512f,avx512bw,avx512vnni"))) void q4_vnni(
	void *out, const void *matrix, const void *vector, long rows, long blocks, void *scratch) {
	const inputs *x = vector;
	quad *quads = scratch;
	const __m512i zero = _mm512_setzero_si512(), eights = _mm512_set1_epi8(8), nibble = _mm512_set1_epi8(15);
	for (long b = 0; b < blocks; b += 4) {
		quad *q = quads + b / 4;
		__m512i halves[2];
		EACH(h, 2) {
			__m256i first = _mm256_loadu_si256((const void *)x[b + 2 * h].values);
			halves[h] = _mm512_inserti64x4(_mm512_castsi256_si512(first), _mm256_loadu_si256((const void *)x[b + 2 * h + 1].values), 1);
		}
		q->low = _mm512_shuffle_i32x4(halves[0], halves[1], 0x88);
		q->high = _mm512_shuffle_i32x4(halves[0], halves[1], 0xdd);
		q->start = _mm512_sub_epi32(zero, _mm512_dpbusd_epi32(_mm512_dpbusd_epi32(zero, eights, q->low), eights, q->high));
		__m512 scales = _mm512_set1_ps(x[b].scale);
		EACH(k, 3) scales = _mm512_mask_mov_ps(scales, 0xf0 << 4 * k, _mm512_set1_ps(x[b + k + 1].scale));
		q->scales = scales;
	}
	// Four blocks of weights are 20 words. The scales are among the first 16, and the second load has the last 16.
	const __m512i toScales = _mm512_setr_epi32(0, 0, 0, 0, 5, 5, 5, 5, 10, 10, 10, 10, 15, 15, 15, 15);
	const __m512i toNibbles = _mm512_setr_epi32(1, 2, 3, 4, 6, 7, 8, 9, 11, 12, 13, 14, 28, 29, 30, 31);
	for (long i = 0; i < rows; i += 4) {
		const weights *tile = (const weights *)matrix + i * blocks;
		__m512 sums[4];
		EACH(r, 4) sums[r] = _mm512_setzero_ps();
		for (long b = 0; b < blocks; b += 4) {
			const quad *q = quads + b / 4;
			EACH(r, 4) {
				const char *at = (const char *)(tile + r * blocks + b);
				__m512i first = _mm512_loadu_si512(at), packed = _mm512_permutex2var_epi32(first, toNibbles, _mm512_loadu_si512(at + 16));
				__m512i dots = _mm512_dpbusd_epi32(q->start, _mm512_and_si512(packed, nibble), q->low);
				dots = _mm512_dpbusd_epi32(dots, _mm512_and_si512(_mm512_srli_epi32(packed, 4), nibble), q->high);
				__m512 scales = _mm512_mul_ps(q->scales, _mm512_permutexvar_ps(toScales, _mm512_castsi512_ps(first)));
				sums[r] = _mm512_fmadd_ps(_mm512_cvtepi32_ps(dots), scales, sums[r]);
			}
		}
		EACH(r, 4) ((float *)out)[i + r] = _mm512_reduce_add_ps(sums[r]);
	}
}
