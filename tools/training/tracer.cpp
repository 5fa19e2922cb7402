// A small ray tracer for the training pictures.
//
// Lengths are in points' widths, the playing surface is z = 0, and colours are B, G, R.
// The structs mirror the dtypes in records.py, which says what each field means.

#include <math.h>
#include <stdint.h>

#define FN static inline

enum { WORDS = 3, STRIPS = 32, FINISHES = 24, LAMPS = 2, TEXTURE_W = 648, TEXTURE_H = 600 };
enum { BOX, CYLINDER, CUP };
enum { PLAIN, CASE, CHECKER, DIE, CUBE, CUT_OUT };
enum { FLOOR = -1, SKY = -2 };
#define HEADROOM 1.6f     // a stored 255 is this many times a white surface's level
#define BOUNCE_LIGHT 0.55f  // the light on whatever a bounced ray meets
#define NUDGE 2e-3f
#define GLASS_INDEX 1.49f

struct V { float x, y, z; };
struct Solid { V centre, axes[3], half, colour; float ball, seed; int shape, finish; };
struct Finish {
  int pattern, covers, texture, cell;
  float gloss, rough, bevel, glass, glow, clarity, flank, glare;
  V ink, vein_colour;
  float veins, vein_scale[2], swirl;
  float dish[2], rings[3][3], inlay[3], petals, emblem, motif[4], motif_at[3], folds;
  float pip, pip_spread, pip_gloss, ace, red_pips, six[2], pip_hole;
};
struct Lamp { V at, colour; float size; };
struct Scene {
  uint64_t strips[4][STRIPS][WORDS];
  V camera, ambient, tint[3];
  Lamp lamps[LAMPS];
  float windows, shade, shade_scale, seed, low, to_texture[2], outline[2];
  int board, table;
  Finish finishes[FINISHES];
  Solid solids[WORDS * 64];
};
struct View { float to_floor[9], barrel, frame[4]; int scene; };
struct Hit { float t; int solid; };
struct Surface { V normal, colour; float gloss, rough, glass, glow, glare; };
struct Texel { uint8_t b, g, r, a; };

FN V operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
FN V operator-(V a, V b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
FN V operator*(V a, V b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
FN V operator/(V a, V b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
FN V operator*(V a, float k) { return {a.x * k, a.y * k, a.z * k}; }
FN V grey(float level) { return {level, level, level}; }
FN float dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FN V unit(V a) { return a * (1 / sqrtf(dot(a, a) + 1e-12f)); }
FN V mix(V a, V b, float share) { return a + (b - a) * share; }
FN V mirrored(V d, V n) { return d - n * (2 * dot(d, n)); }
FN float clamp(float x, float low, float high) { return fminf(fmaxf(x, low), high); }
FN float fraction(float x) { return x - floorf(x); }
FN float bump(float x) { return expf(-x * x); }
FN V into(const V* axes, V v) { return {dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)}; }
FN V out_of(const V* axes, V v) { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }

FN float hash(uint32_t n) {
  n = (n ^ (n >> 16)) * 0x7feb352dU;
  n = (n ^ (n >> 15)) * 0x846ca68bU;
  return ((n ^ (n >> 16)) >> 8) / 16777216.f;
}

// Smooth noise from -1 to 1.
FN float noise(float x, float y) {
  uint32_t cell = (uint32_t)(int)floorf(x) + (uint32_t)(int)floorf(y) * 7919U;
  float u = fraction(x), v = fraction(y);
  u = u * u * (3 - 2 * u), v = v * v * (3 - 2 * v);
  float near = hash(cell) * (1 - u) + hash(cell + 1) * u;
  float far = hash(cell + 7919) * (1 - u) + hash(cell + 7920) * u;
  return (near * (1 - v) + far * v) * 2 - 1;
}

FN V on_sphere(float u, float v) {
  float z = 2 * u - 1, r = sqrtf(1 - z * z);
  return {r * cosf(6.2832f * v), r * sinf(6.2832f * v), z};
}

FN const Texel& texel(const Texel* textures, int index, int x, int y) {
  return textures[((int64_t)index * TEXTURE_H + y) * TEXTURE_W + x];
}

FN V painted(const Texel* textures, int index, float x, float y) {
  x = clamp(x, 0, TEXTURE_W - 1.01f), y = clamp(y, 0, TEXTURE_H - 1.01f);
  V sum = grey(0);
  for (int corner = 0; corner < 4; corner++) {
    int right = corner & 1, down = corner >> 1;
    Texel t = texel(textures, index, (int)x + right, (int)y + down);
    float share = (right ? fraction(x) : 1 - fraction(x)) * (down ? fraction(y) : 1 - fraction(y));
    sum = sum + V{(float)t.b, (float)t.g, (float)t.r} * (share / 255);
  }
  return sum;
}

// ---- Shapes: a box or a cylinder from -1 to 1, with whatever lies outside a ball cut away.

FN void slab(float o, float d, float& near, float& far) {
  float step = 1 / (fabsf(d) < 1e-9f ? 1e-9f : d), a = (-1 - o) * step, b = (1 - o) * step;
  near = fmaxf(near, fminf(a, b)), far = fminf(far, fmaxf(a, b));
}

FN void round_off(V o, V d, float radius, float& near, float& far) {
  float a = dot(d, d) + 1e-12f, middle = -dot(o, d) / a;
  V closest = o + d * middle;
  float room = radius * radius - dot(closest, closest), reach = sqrtf(fmaxf(room, 0) / a);
  near = fmaxf(near, middle - reach), far = room < 0 ? -1e9f : fminf(far, middle + reach);
}

FN V local(const Solid& s, V p) { return into(s.axes, p - s.centre) / s.half; }

FN bool crosses(const Solid& s, V from, V way, float& near, float& far) {
  V o = local(s, from), d = into(s.axes, way) / s.half, flat = {1, 1, 0};
  near = -1e9f, far = 1e9f;
  slab(o.z, d.z, near, far);
  if (s.shape == BOX) slab(o.x, d.x, near, far), slab(o.y, d.y, near, far);
  else round_off(o * flat, d * flat, 1, near, far);
  if (near >= far) return false;
  round_off(o, d, s.ball, near, far);
  if (near >= far) return false;
  V entry = o + d * near;
  if (s.shape == CUP && entry.z > 0.999f && entry.x * entry.x + entry.y * entry.y < 0.76f) {
    float unused = 0;
    near = fminf(far, (-0.9f - o.z) / d.z);
    round_off(o * flat, d * flat, 0.872f, unused, near);
  }
  return true;
}

FN int strip(float x) { return (int)clamp(x * 1.5f + STRIPS / 2, 0, STRIPS - 1); }

// Only the solids whose strips the ray passes over, below the height `low`, are tried.
FN Hit trace(const Scene& scene, const Texel* textures, V from, V way) {
  Hit hit = way.z < 0 ? Hit{-from.z / way.z, FLOOR} : Hit{1e8f, SKY};
  float at_low = fmaxf((scene.low - from.z) / (way.z + 1e-9f), 0);
  V a = way.z < 0 ? from + way * at_low : from, b = from + way * (way.z < 0 ? hit.t : at_low);
  int left = strip(fminf(a.x, b.x)), right = strip(fmaxf(a.x, b.x));
  int top = strip(fminf(a.y, b.y)), bottom = strip(fmaxf(a.y, b.y));
  for (int word = 0; word < WORDS; word++) {
    uint64_t bits = scene.strips[0][right][word] & scene.strips[1][bottom][word] &
                    scene.strips[2][left][word] & scene.strips[3][top][word];
    for (; bits; bits &= bits - 1) {
      int index = word * 64 + __builtin_ctzll(bits);
      const Solid& s = scene.solids[index];
      float near, far;
      if (!crosses(s, from, way, near, far) || far < 0 || near > hit.t) continue;
      const Finish& f = scene.finishes[s.finish];
      if (f.pattern == CUT_OUT) {
        V p = local(s, from + way * near);
        int x = clamp(p.x + 1, 0, 1.99f) * TEXTURE_W / 2, y = clamp(p.y + 1, 0, 1.99f) * TEXTURE_H / 2;
        if (near < 0 || texel(textures, f.texture, x, y).a < 128) continue;
      }
      hit = {fmaxf(near, 0), index};
    }
  }
  return hit;
}

FN float past(float p, float half, float bevel) {
  return copysignf(fmaxf((fabsf(p) - 1) * half + bevel, 0), p);
}

// In the solid's own axes. Edges are shaded as if rounded by `bevel`.
FN V normal_at(const Solid& s, V p, float bevel) {
  float radial = sqrtf(p.x * p.x + p.y * p.y) + 1e-6f;
  float side = s.shape == BOX ? fmaxf(fabsf(p.x), fabsf(p.y)) : radial;
  if (s.shape == CUP && radial < 0.88f && p.z < 0.99f)
    return p.z < -0.89f ? V{0, 0, 1} : unit(V{-p.x, -p.y, 0});
  if (sqrtf(dot(p, p)) / s.ball > fmaxf(side, fabsf(p.z))) return unit(p / s.half);
  float up = past(p.z, s.half.z, bevel), outward = past(radial, s.half.x, bevel) / radial;
  if (s.shape != BOX) return unit(V{p.x * outward, p.y * outward, up});
  return unit(V{past(p.x, s.half.x, bevel), past(p.y, s.half.y, bevel), up});
}

// ---- Patterns

// Which face of a cube a point is on, from 1 to 6 with opposite faces adding to 7, and where.
FN int face_at(V p, float& u, float& v) {
  float x = fabsf(p.x), y = fabsf(p.y), z = fabsf(p.z);
  if (z >= x && z >= y) return u = p.x, v = p.y, p.z > 0 ? 1 : 6;
  if (x >= y) return u = p.y, v = p.z, p.x > 0 ? 2 : 5;
  return u = p.z, v = p.x, p.y > 0 ? 3 : 4;
}

// The face, if the point is in one of its pips, and then (u, v) is its place in the pip; or 0.
FN int pip_at(const Finish& f, V p, float& u, float& v) {
  int face = face_at(p, u, v);
  if (face == 1 && f.emblem) return 0;
  float across = f.pip_spread * (face == 6 ? f.six[0] : 1), down = f.pip_spread * (face == 6 ? f.six[1] : 1);
  int column = face == 6 ? (u > 0 ? 1 : -1) : clamp(rintf(u / across), -1, 1), row = clamp(rintf(v / down), -1, 1);
  if (face == 1) column = row = 0;
  bool corner = column && row, middle = !column && !row;
  bool there = middle ? face & 1 : corner ? face > 3 || column == row : face == 6;
  float radius = f.pip * (face == 1 ? f.ace : 1);
  u = (u - column * across) / radius, v = (v - row * down) / radius;
  return there && u * u + v * v < 1 && u * u + v * v >= f.pip_hole * f.pip_hole ? face : 0;
}

FN V board_colour(const Scene& scene, const Texel* textures, V p) {
  bool in_case = fabsf(p.x) < scene.outline[0] && fabsf(p.y) < scene.outline[1];
  float x = p.x * (in_case ? scene.to_texture[0] : 28) + TEXTURE_W / 2;
  float y = p.y * (in_case ? scene.to_texture[1] : 28) + TEXTURE_H / 2;
  return into(scene.tint, painted(textures, in_case ? scene.board : scene.table, x, y));
}

FN V veined(const Finish& f, V colour, V p, float seed) {
  float swirl = f.swirl * noise(p.x * 2.5f + seed * 3, p.y * 2.5f + p.z);
  float u = (p.x + swirl + p.z * 0.3f) * f.vein_scale[0] + seed, v = p.y * f.vein_scale[1] + seed;
  float vein = (noise(u, v) + 0.5f * noise(u * 2.7f, v * 2.7f + p.z * 9)) * f.veins;
  return vein > 0 ? mix(colour, f.vein_colour, fminf(vein, 1)) : colour * fmaxf(1 + vein, 0.2f);
}

FN void turn_checker(const Finish& f, const Texel* textures, V p, Surface& look) {
  float r = sqrtf(p.x * p.x + p.y * p.y) + 1e-4f, slope = r < f.dish[0] ? f.dish[1] * r : 0;
  for (int ring = 0; ring < 3; ring++) {
    float off = (r - f.rings[ring][0]) / 0.06f, groove = bump(off);
    slope += off * groove * f.rings[ring][1];
    look.colour = look.colour * (1 + groove * f.rings[ring][2]);
  }
  look.normal = unit(look.normal - V{p.x, p.y, 0} * (slope / r));
  if (r > f.inlay[0] && r < f.inlay[1] && cosf(atan2f(p.y, p.x) * f.petals) > -0.2f)
    look.colour = mix(look.colour, f.ink, f.inlay[2]);
  if (r < f.emblem)
    look.colour = mix(look.colour, painted(textures, f.texture, 200 + p.x * 30, 300 + p.y * 30), 0.6f);
  if (r >= f.motif[0] && r < f.motif[1]) {  // the texture has a mask for the ink, and one for the cuts
    float angle = atan2f(p.y, p.x), reach = r * f.motif_at[2];
    if (f.folds) angle = fabsf(fraction(angle * f.folds / 6.2832f) - 0.5f) * 6.2832f / f.folds;
    V masks = painted(textures, f.texture, f.motif_at[0] + reach * cosf(angle), f.motif_at[1] + reach * sinf(angle));
    look.colour = mix(look.colour, f.ink, masks.x * f.motif[2]) * (1 - masks.y * f.motif[3]);
  }
}

FN Surface surface_at(const Scene& scene, const Texel* textures, int solid, V at) {
  const Finish& f = scene.finishes[solid == FLOOR ? 0 : scene.solids[solid].finish];
  Surface look = {{0, 0, 1}, grey(0), f.gloss, f.rough, f.glass, f.glow, 0};
  if (solid == FLOOR) {
    float nap = noise(at.x * f.vein_scale[0], at.y * f.vein_scale[1]) * f.veins;
    look.colour = board_colour(scene, textures, at) * (1 + nap);
    look.gloss *= 1 + 3 * nap;
    return look;
  }
  const Solid& s = scene.solids[solid];
  V p = local(s, at);
  float u, v;
  look.normal = normal_at(s, p, f.bevel);
  if (f.glare && out_of(s.axes, look.normal).z > 0.995f)
    look.glare = f.glare * fraction(s.seed) * (1 + 0.5f * noise(at.x * 2.5f, at.y * 2.5f));
  V ground = s.colour;
  if (f.pattern == CASE) {
    V inside = at - out_of(s.axes, look.normal) * 0.06f;
    ground = board_colour(scene, textures, inside);
    if (look.normal.z < 0.5f) ground = mix(ground, s.colour, f.flank);
  } else if (f.pattern == CUT_OUT) {
    ground = painted(textures, f.texture, (p.x + 1) * TEXTURE_W / 2, (p.y + 1) * TEXTURE_H / 2);
  }
  look.colour = veined(f, ground, p * s.half, s.seed);
  if (f.pattern == CHECKER && look.normal.z > 0.3f) turn_checker(f, textures, p, look);
  if (f.pattern == CHECKER && look.normal.z <= 0.3f) look.colour = look.colour * f.flank;
  if (f.pattern == PLAIN && f.petals) look.colour = mix(look.colour, f.ink, sinf(p.z * f.petals) > 0);
  if (s.shape == CUP && p.x * p.x + p.y * p.y < 0.77f) look.colour = f.ink;
  if (int face = f.pattern == DIE ? pip_at(f, p, u, v) : 0) {
    bool red = f.red_pips && (face == 1 || (face == 4 && f.red_pips > 1));
    look.colour = red ? V{0.12f, 0.1f, 0.75f} : f.ink;
    look.gloss *= f.pip_gloss, look.glare *= f.pip_gloss, look.glass = 0;
    V across = face % 5 == 1 ? V{u, v, 0} : face % 3 == 2 ? V{0, u, v} : V{v, 0, u};
    look.normal = unit(look.normal - across * f.dish[1]);
  }
  // The texture has rows of a cube's six faces. A die may have the last for its maker's mark.
  bool marked = f.pattern == DIE && f.emblem && face_at(p, u, v) == 1;
  if (f.pattern == CUBE || marked) {
    int face = marked ? 6 : face_at(p, u, v);
    float size = marked ? f.emblem : f.pip_spread;
    u = clamp(u / size, -0.98f, 0.98f), v = clamp(v / size, -0.98f, 0.98f);
    float ink = painted(textures, f.texture, (face * 2 - 1 + u) * 50, (f.cell * 2 + 1 + v) * 50).x;
    look.colour = mix(look.colour, f.ink, ink);
    look.glass *= 1 - ink;
  }
  look.normal = out_of(s.axes, look.normal);
  return look;
}

// ---- Light. Colours are stored as a camera would store them, so light is their square.

FN V light_from(const Scene& scene, const Texel* textures, V at, V way, float windows) {
  Hit hit = trace(scene, textures, at, way);
  if (hit.solid == SKY) {
    float window = 1 + windows * noise(way.x * 2.5f + scene.seed, way.y * 2.5f);
    return scene.ambient * (window * window);
  }
  V colour = hit.solid == FLOOR ? board_colour(scene, textures, at + way * hit.t)
                                : scene.solids[hit.solid].colour;
  return colour * colour * BOUNCE_LIGHT;
}

FN V lit(const Scene& scene, const Texel* textures, const Surface& look, V at, V way, V ball,
         bool diffuse) {
  V n = look.normal, mirror = mirrored(way, n), from = at + n * NUDGE, light = grey(0), shine = grey(0);
  float grazing = 1 - fabsf(dot(way, n));
  float fresnel = look.gloss * (1 + 10 * grazing * grazing * grazing * grazing * grazing);
  // Somebody's shadow, from outside the picture.
  float shade = noise(at.x * scene.shade_scale + scene.seed, at.y * scene.shade_scale);
  shade = 1 - scene.shade * clamp(shade * 7 - 1, 0, 1);
  for (int index = 0; index < LAMPS; index++) {
    const Lamp& lamp = scene.lamps[index];
    if (lamp.colour.y <= 0) continue;
    V to_lamp = lamp.at - at, middle = unit(to_lamp), towards = unit(middle + ball * lamp.size);
    V power = lamp.colour * (dot(lamp.at, lamp.at) / dot(to_lamp, to_lamp) * shade);
    light = light + power * (look.glow * 0.5f);
    if (dot(n, towards) <= 0) continue;
    int blocker = trace(scene, textures, from, towards).solid;
    if (blocker == FLOOR) continue;
    if (blocker >= 0) {
      const Solid& s = scene.solids[blocker];
      const Finish& f = scene.finishes[s.finish];
      power = power * s.colour * (f.glass * f.clarity);
    }
    light = light + power * (dot(n, towards) * (1 - look.glow * 0.5f));
    // The lamp's image, blurred by roughness: sharp-edged in a polish, and soft in a sheen.
    float spread = lamp.size * lamp.size + look.rough * look.rough;
    float off = 2 * (1 - dot(mirror, middle)) / spread, sharp = lamp.size * lamp.size / spread;
    shine = shine + power * ((sharp * bump(off * off) + (1 - sharp) * expf(-off)) / spread);
  }
  if (look.rough < 0.15f)
    shine = shine + light_from(scene, textures, from, unit(mirror + ball * look.rough), scene.windows);
  else shine = shine + scene.ambient;
  shine = shine * fresnel + grey(look.glare);
  if (!diffuse) return shine;
  light = light + light_from(scene, textures, from, unit(n * 1.001f + ball), 0);
  return look.colour * look.colour * light + shine;
}

FN bool refract(V& way, V normal, float ratio) {
  float along = -dot(way, normal), rest = 1 - ratio * ratio * (1 - along * along);
  if (rest < 0) return false;
  way = unit(way * ratio + normal * (ratio * along - sqrtf(rest)));
  return true;
}

// Follows a ray through a transparent die. False if it ends there, on the back of a pip.
FN bool pass_through(const Scene& scene, const Solid& s, V normal, V& at, V& way, V& filter, V& sum) {
  const Finish& f = scene.finishes[s.finish];
  refract(way, normal, 1 / GLASS_INDEX);
  for (int bounce = 0; bounce < 5; bounce++) {
    float near, far, u, v;
    if (!crosses(s, at, way, near, far)) return false;
    at = at + way * far;
    float depth = fmaxf(far, 0) / s.half.x * 0.5f;
    filter = filter * V{powf(s.colour.x, depth), powf(s.colour.y, depth), powf(s.colour.z, depth)};
    V p = local(s, at), outward = out_of(s.axes, normal_at(s, p, f.bevel));
    if (f.pattern == DIE && pip_at(f, p, u, v)) {
      sum = sum + filter * f.ink * f.ink * s.colour * (0.1f + 0.7f * f.clarity);
      return false;
    }
    if (refract(way, outward * -1, GLASS_INDEX)) {
      at = at + outward * (NUDGE / 2);
      return true;
    }
    way = mirrored(way, outward);
  }
  return false;
}

FN V radiance(const Scene& scene, const Texel* textures, V way, V ball, float chance, float& cover, float& wall) {
  V at = scene.camera, sum = grey(0), filter = grey(1);
  for (int leg = 0; leg < 3; leg++) {
    Hit hit = trace(scene, textures, at, way);
    if (hit.solid == SKY) return sum + filter * scene.ambient;
    at = at + way * hit.t;
    if (!leg && hit.solid >= 0) {
      const Finish& first = scene.finishes[scene.solids[hit.solid].finish];
      cover += first.covers, wall += first.pattern == CASE;
    }
    Surface look = surface_at(scene, textures, hit.solid, at);
    bool opaque = chance >= look.glass;
    sum = sum + filter * lit(scene, textures, look, at, way, ball, opaque);
    if (opaque || !pass_through(scene, scene.solids[hit.solid], look.normal, at, way, filter, sum)) break;
  }
  return sum;
}

FN Texel pixel(const Scene* scenes, const View* views, const Texel* textures, int width, int height,
               int samples, int64_t number) {
  const View& view = views[number / (width * height)];
  const Scene& scene = scenes[view.scene];
  const float* m = view.to_floor;
  // Each sample steps by irrational amounts from a random start, which spreads them evenly.
  const float steps[5] = {0.7548777f, 0.5698403f, 0.6180340f, 0.4142136f, 0.7320508f};
  float random[5], cover = 0, wall = 0;
  for (int k = 0; k < 5; k++) random[k] = hash((uint32_t)number * 5 + k);
  V sum = grey(0);
  for (int sample = 0; sample < samples; sample++) {
    for (int k = 0; k < 5; k++) random[k] = fraction(random[k] + steps[k]);
    float x = number % width + random[0] - width / 2.f;
    float y = number / width % height + random[1] - height / 2.f;
    float bend = 1 + view.barrel * (x * x + y * y);
    x *= bend, y *= bend;
    float w = m[6] * x + m[7] * y + m[8];
    V floor = {(m[0] * x + m[1] * y + m[2]) / w, (m[3] * x + m[4] * y + m[5]) / w, 0};
    if (floor.x < view.frame[0] || floor.y < view.frame[1] || floor.x > view.frame[2] ||
        floor.y > view.frame[3])
      continue;
    V ball = on_sphere(random[2], random[3]);
    V light = radiance(scene, textures, unit(floor - scene.camera), ball, random[4], cover, wall);
    sum = sum + V{clamp(light.x, 0, 6), clamp(light.y, 0, 6), clamp(light.z, 0, 6)};
  }
  auto level = [&](float light) { return (uint8_t)fminf(sqrtf(light / samples) * 255 / HEADROOM + 0.5f, 255); };
  auto share = [&](float rays) { return (int)(rays / samples * 15 + 0.5f); };
  return {level(sum.x), level(sum.y), level(sum.z), (uint8_t)(share(cover) << 4 | share(wall))};
}

extern "C" int scene_size() { return sizeof(Scene); }

extern "C" void render(const Scene* scenes, const View* views, const Texel* textures, Texel* out,
                       int view_count, int width, int height, int samples) {
  int64_t count = (int64_t)view_count * width * height;
  for (int64_t number = 0; number < count; number++)
    out[number] = pixel(scenes, views, textures, width, height, samples, number);
}
