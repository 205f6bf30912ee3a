// The functions that intrinsics.go calls. Scratch memory starts a cache line.

void bfloat16_avx2(void *c, const void *a, const void *b, long n, void *scratch);
void bfloat16_avx512(void *c, const void *a, const void *b, long n, void *scratch);
void bfloat16_dot(void *c, const void *a, const void *b, long n);

void q4_avx2(void *out, const void *matrix, const void *x, long rows, long blocks);
void q4_avxvnni(void *out, const void *matrix, const void *x, long rows, long blocks);
void q4_vnni(void *out, const void *matrix, const void *x, long rows, long blocks, void *scratch);
