// The programs of ../../workloads in ISPC; signatures as in peers.h.

typedef float<3> Vec3;
typedef const uniform float *uniform Floats;

#define FAR 1e30f

// The products, for varying and for uniform vectors.
#define PRODUCTS(V)                                                                             \
    static inline V float dot(V Vec3 a, V Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; } \
    static inline V Vec3 cross(V Vec3 a, V Vec3 b) {                                            \
        V Vec3 c = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};       \
        return c;                                                                               \
    }
PRODUCTS(varying)
PRODUCTS(uniform)

static inline uniform Vec3 vec(Floats p) {
    uniform Vec3 v = {p[0], p[1], p[2]};
    return v;
}

static inline Vec3 unit(Vec3 a) { return a * rsqrt(dot(a, a)); }

static inline Vec3 inverse(Vec3 a) {
    Vec3 v = {rcp(a.x), rcp(a.y), rcp(a.z)};
    return v;
}

static inline float lerp(float t, float a, float b) { return a + t * (b - a); }

static inline Vec3 view(int x, int y, uniform int n) {
    uniform float pitch = 1.0f / n;
    Vec3 v = {(x + 0.5f) * pitch - 0.5f, 0.5f - (y + 0.5f) * pitch, -1};
    return unit(v);
}

// One gather of 64 bits fetches elements i and i+1.
static inline void pair(const void *uniform table, int i, int &first, int &second) {
    int64 both = *((uniform int64 *varying)((uniform int32 *uniform)table + i));
    first = (int)both;
    second = (int)(both >> 32);
}

static inline float between(Floats table, int i, float t) {
    int a, b;
    pair(table, i, a, b);
    return lerp(t, floatbits(a), floatbits(b));
}

// p and q are the distances to the planes of a box's two corners.
static inline void clip(Vec3 p, Vec3 q, float &enter, float &leave) {
    enter = max(max(min(p.x, q.x), min(p.y, q.y)), max(min(p.z, q.z), 0.0f));
    leave = min(min(max(p.x, q.x), max(p.y, q.y)), max(p.z, q.z));
}

// Ambient occlusion. A sphere is its centre and its radius.

static inline float nearest(Floats spheres, uniform int count, Vec3 from, Vec3 dir, Vec3 &normal) {
    float distance = select(dir.y < -1e-6f, (-0.5f - from.y) / dir.y, FAR);
    for (uniform int k = 0; k < count; k++) {
        Vec3 offset = from - vec(spheres + 4 * k);
        float b = dot(offset, dir);
        float d = b * b - dot(offset, offset) + spheres[4 * k + 3] * spheres[4 * k + 3];
        if (any(d > 0)) {
            float t = -b - sqrt(d);
            if (t > 0 & t < distance) {
                distance = t;
                normal = unit(offset + dir * t);
            }
        }
    }
    return distance;
}

static inline float draw(uint32 &r) {
    r ^= r << 13;
    r ^= r >> 17;
    r ^= r << 5;
    return (int)(r >> 8) * (1.0f / 16777216);
}

export void peer_occlusion(uniform float image[], const uniform float spheres[], uniform int count, uniform int n,
                           uniform int samples) {
    foreach_tiled (y = 0 ... n, x = 0 ... n) {
        Vec3 eye = {0, 0, 0}, normal = {0, 1, 0}, dir = view(x, y, n);
        float distance = nearest(spheres, count, eye, dir, normal), open = 0;
        if (any(distance < 20)) {
            // Lanes that see the sky compute what is never read, which spares all the blends.
            Vec3 point = dir * distance + normal * 1e-3f;
            float steep = select(abs(normal.x) > 0.6f, 1.0f, 0.0f);
            Vec3 axis = {1 - steep, steep, 0};
            Vec3 u = unit(cross(axis, normal));
            Vec3 v = cross(normal, u), unused;
            uint32 rng = (uint32)(y * n + x + 1) * 0x9e3779b1;
            for (uniform int s = 0; s < samples; s++) {
                float square = draw(rng);
                float radius = sqrt(square), sine, cosine;
                sincos(6.2831853f * draw(rng), &sine, &cosine);
                Vec3 ray = u * (radius * cosine) + v * (radius * sine) + normal * sqrt(1 - square);
                open += select(nearest(spheres, count, point, ray, unused) == FAR, 1.0f, 0.0f);
            }
        }
        image[y * n + x] = select(distance < 20, open / samples, 0.0f);
    }
}

// Noise.

static inline float slope(int hash, float x, float y, float z) {
    hash &= 15;
    float u = select(hash < 8, x, y), v = select(hash < 4, y, select((hash | 2) == 14, x, z));
    return floatbits(intbits(u) ^ hash << 31) + floatbits(intbits(v) ^ hash >> 1 << 31);
}

static inline float fade(float t) { return t * t * t * (t * (t * 6 - 15) + 10); }

// Only x differs along a row.
static inline float noise(const uniform int32 table[], float px, uniform float py, uniform float pz) {
    float cx = floor(px);
    float x = px - cx;
    uniform float cy = floor(py), cz = floor(pz);
    uniform float y = py - cy, z = pz - cz;
    int i = (int)cx & 255;
    uniform int j = (int)cy & 255, k = (int)cz & 255;
    int h0, h1, h00, h01, h10, h11, g[8];
    pair(table, i, h0, h1);
    pair(table + j, h0, h00, h01);
    pair(table + j, h1, h10, h11);
    pair(table + k, h00, g[0], g[4]);
    pair(table + k, h10, g[1], g[5]);
    pair(table + k, h01, g[2], g[6]);
    pair(table + k, h11, g[3], g[7]);
    float u = fade(x), v = fade(y), w = fade(z);
    float front = lerp(v, lerp(u, slope(g[0], x, y, z), slope(g[1], x - 1, y, z)),
                       lerp(u, slope(g[2], x, y - 1, z), slope(g[3], x - 1, y - 1, z)));
    float back = lerp(v, lerp(u, slope(g[4], x, y, z - 1), slope(g[5], x - 1, y, z - 1)),
                      lerp(u, slope(g[6], x, y - 1, z - 1), slope(g[7], x - 1, y - 1, z - 1)));
    return lerp(w, front, back);
}

export void peer_turbulence(uniform float image[], const uniform int32 table[], uniform int n, uniform int octaves,
                            uniform float pitch) {
    for (uniform int y = 0; y < n; y++) {
        foreach (x = 0 ... n) {
            float px = x * pitch, sum = 0;
            uniform float py = y * pitch, pz = 0.6f, weight = 1;
            for (uniform int o = 0; o < octaves; o++) {
                sum += abs(weight * noise(table, px, py, pz));
                px *= 1.99f, py *= 1.99f, pz *= 1.99f, weight *= 0.5f;
            }
            image[y * n + x] = sum;
        }
    }
}

// Binomial options.

#define STEPS 64

export void peer_binomial(uniform float put[], const uniform float spot[], const uniform float strike[],
                          const uniform float years[], uniform int n, uniform float rate, uniform float vol) {
    foreach (i = 0 ... n) {
        float dt = years[i] / STEPS, s = spot[i], k = strike[i], value[STEPS + 1];
        unmasked {
            float up = exp(vol * sqrt(dt)), growth = exp(rate * dt);
            float down = 1 / up;
            float p = (growth - down) / (up - down);
            for (uniform int j = 0; j <= STEPS; j++)
                value[j] = max(k - s * pow(up, (varying float)(2 * j - STEPS)), 0.0f);
            for (uniform int level = STEPS; level > 0; level--)
                for (uniform int j = 0; j < level; j++)
                    value[j] = ((1 - p) * value[j] + p * value[j + 1]) / growth;
        }
        put[i] = value[0];
    }
}

// Volume rendering.

#define EXTINCTION 12.0f
#define VIEW_STEP (1.0f / 48)
#define LIGHT_STEP (1.0f / 16)

static inline float at(Floats d, uniform int side, Vec3 p) {
    float result;
    // The clamps keep every lane inside the grid, so the gathers need no mask.
    unmasked {
        uniform float last = side - 1;
        float px = clamp(p.x, 0.0f, 0.9999f) * last, py = clamp(p.y, 0.0f, 0.9999f) * last, pz = clamp(p.z, 0.0f, 0.9999f) * last;
        int x = (int)px, y = (int)py, z = (int)pz;
        float u = px - x, v = py - y, w = pz - z;
        int i = (z * side + y) * side + x;
        Floats up = d + side, behind = d + side * side;
        Floats both = behind + side;
        result = lerp(w, lerp(v, between(d, i, u), between(up, i, u)), lerp(v, between(behind, i, u), between(both, i, u)));
    }
    return result;
}

static inline float lit(Floats density, uniform int side, Vec3 p) {
    uniform Vec3 lamp = {2, 3, 1.5};
    Vec3 dir = unit(lamp - p);
    Vec3 inv = inverse(dir);
    float enter, leave, depth = 0;
    clip(-p * inv, (1 - p) * inv, enter, leave);
    for (uniform float t = LIGHT_STEP / 2; any(t < leave); t += LIGHT_STEP)
        depth += select(t < leave, at(density, side, p + dir * t), 0.0f);
    return exp(-EXTINCTION * LIGHT_STEP * depth);
}

export void peer_volume(uniform float image[], const uniform float density[], uniform int side, uniform int n) {
    uniform Vec3 eye = {0.5, 0.5, 2.2};
    foreach_tiled (y = 0 ... n, x = 0 ... n) {
        Vec3 dir = view(x, y, n);
        Vec3 inv = inverse(dir);
        float enter, leave, light = 0, visible = 1;
        clip(-eye * inv, (1 - eye) * inv, enter, leave);
        for (float t = enter + VIEW_STEP / 2; t < leave & visible > 0.01f; t += VIEW_STEP) {
            Vec3 p = eye + dir * t;
            float d = at(density, side, p);
            if (d > 0) {
                float through = exp(-EXTINCTION * VIEW_STEP * d);
                light += visible * (1 - through) * lit(density, side, p);
                visible *= through;
            }
        }
        image[y * n + x] = light;
    }
}

// The wave equation.

export void peer_wave(uniform float next[], const uniform float now[], const uniform float speed[], uniform int n,
                      uniform float c0, uniform float c1, uniform float c2, uniform float c3) {
    uniform int plane = n * n;
    for (uniform int z = 3; z < n - 3; z++) {
        for (uniform int y = 3; y < n - 3; y++) {
            uniform int row = z * plane + y * n;
            foreach (i = row + 3 ... row + n - 3) {
#define RING(r) (now[i - r] + now[i + r] + now[i - r * n] + now[i + r * n] + now[i - r * plane] + now[i + r * plane])
                next[i] = 2 * now[i] - next[i] + speed[i] * (c0 * now[i] + c1 * RING(1) + c2 * RING(2) + c3 * RING(3));
            }
        }
    }
}

// A packet of rays.

struct Node {
    float lo[3], hi[3];
    int32 first, count;
};

// A triangle is a corner and two edges.
static inline float hit(Floats triangle, Vec3 dir, float limit) {
    uniform Vec3 offset = -vec(triangle), eu = vec(triangle + 3), ev = vec(triangle + 6);
    uniform Vec3 q = cross(offset, eu);
    Vec3 p = cross(dir, ev);
    float inv = 1 / dot(eu, p);
    float u = dot(offset, p) * inv, v = dot(dir, q) * inv, distance = dot(ev, q) * inv;
    return select(u >= 0 & v >= 0 & u + v <= 1 & distance > 0 & distance < limit, distance, limit);
}

export void peer_packet(uniform float depth[], const uniform Node nodes[], const uniform float triangles[], uniform int n) {
    foreach_tiled (y = 0 ... n, x = 0 ... n) {
        Vec3 dir = view(x, y, n);
        Vec3 inv = inverse(dir);
        float distance = FAR;
        uniform int stack[32], at = 0, top = 0;
        while (true) {
            const uniform Node *uniform node = nodes + at;
            float enter, leave;
            clip(vec(node->lo) * inv, vec(node->hi) * inv, enter, leave);
            if (any(enter <= min(leave, distance))) {
                if (node->count == 0) {
                    stack[top++] = node->first;
                    at++;
                    continue;
                }
                for (uniform int k = 0; k < node->count; k++)
                    distance = hit(triangles + 9 * (node->first + k), dir, distance);
            }
            if (top == 0)
                break;
            at = stack[--top];
        }
        depth[y * n + x] = distance;
    }
}
