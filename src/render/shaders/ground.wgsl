// A sector's ground. Each pass adds the share of four of its layers.

struct Layers {
  uv: array<vec4f, 4>,  // A scale and an offset, from centimetres east and south of the sector's corner.
  tint: vec3f,          // For MODE_GROUPS.
  corner: vec2f,
}

@group(1) @binding(0) var<uniform> layers: Layers;
@group(1) @binding(1) var clamping: sampler;
@group(1) @binding(2) var weights: texture_2d<f32>;
@group(1) @binding(3) var shadow: texture_2d<f32>;
@group(1) @binding(4) var paint0: texture_2d<f32>;
@group(1) @binding(5) var paint1: texture_2d<f32>;
@group(1) @binding(6) var paint2: texture_2d<f32>;
@group(1) @binding(7) var paint3: texture_2d<f32>;

const SECTOR_SIZE = 25600.0;

struct Ground {
  @builtin(position) @invariant clip: vec4f,
  @location(0) normal_and_depth: vec4f,
  @location(1) place: vec2f,
  @location(2) vertex_light: vec3f,
}

fn to_display(vector: vec3f) -> vec3f {
  return vec3f(vector.x, vector.z, -vector.y);
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f) -> Ground {
  let place = to_display(position + vec3f(layers.corner, 0.0)) * 0.01;
  return Ground(frame.view_projection * vec4f(place, 1.0), vec4f(to_display(normal), view_depth(place)),
                vec2f(position.x, -position.y), saturate(light(to_display(normal))));
}

// Most ground shows one layer, so the others are not sampled. `slopes` has the derivatives of `place`.
fn share(paint: texture_2d<f32>, uv: vec4f, weight: f32, place: vec2f, slopes: vec4f) -> vec3f {
  if weight == 0.0 {
    return vec3f(0.0);
  }
  return weight * textureSampleGrad(paint, repeating, place * uv.xy + uv.zw, slopes.xy * uv.xy, slopes.zw * uv.xy).rgb;
}

@fragment
fn fragment(ground: Ground) -> @location(0) vec4f {
  let normal = direction_of(ground.normal_and_depth.xyz);
  let lighting = select(ground.vertex_light, light(normal), studio);
  if mode != MODE_TEXTURED {
    return untextured(normal, lighting, layers.tint);
  }

  let place = ground.place;
  let slopes = vec4f(dpdx(place), dpdy(place));
  let weight = textureSample(weights, clamping, place / SECTOR_SIZE);
  let shade = textureSample(shadow, clamping, place / SECTOR_SIZE).rgb;
  let paint = share(paint0, layers.uv[0], weight.x, place, slopes) + share(paint1, layers.uv[1], weight.y, place, slopes) +
              share(paint2, layers.uv[2], weight.z, place, slopes) + share(paint3, layers.uv[3], weight.w, place, slopes);

  // Each pass brings only its own share of the fog.
  let depth = ground.normal_and_depth.w;
  let others = 1.0 - dot(weight, vec4f(1.0));
  return vec4f(fogged(paint * lighting * shade, depth) - others * fogged(vec3f(0.0), depth), 1.0);
}

// Here `shadow` holds all the layers too, baked.
@fragment
fn baked(ground: Ground) -> @location(0) vec4f {
  let lighting = select(ground.vertex_light, light(direction_of(ground.normal_and_depth.xyz)), studio);
  let paint = textureSample(shadow, clamping, ground.place / SECTOR_SIZE).rgb;
  return vec4f(fogged(paint * lighting, ground.normal_and_depth.w), 1.0);
}

// Here `weights` holds a colour for each tile.
@fragment
fn marks(ground: Ground) -> @location(0) vec4f {
  let tiles = vec2f(textureDimensions(weights));
  let mark = textureLoad(weights, vec2u(clamp(ground.place / SECTOR_SIZE * tiles, vec2f(0.0), tiles - 1.0)), 0);
  return vec4f(working_colour(mark.rgb), mark.a);
}
