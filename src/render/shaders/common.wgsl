// The start of every program that draws in a scene: the frame's data, light and fog.

// True where colours are linear and light is worked out for each pixel; false in the game look.
override studio: bool;
override mode: u32;

// The values of Mode, in style.hpp.
const MODE_TEXTURED = 0u;
const MODE_WHITE = 1u;
const MODE_NORMALS = 2u;
const MODE_WIREFRAME = 3u;
const MODE_GROUPS = 4u;

// Places and directions are in display space. Colours are in the look's own arithmetic.
struct Frame {
  view: mat4x4f,
  view_projection: mat4x4f,
  inverse_view_projection: mat4x4f,
  eye: vec3f,
  time: f32,
  sun: vec3f,  // Towards the light, as is `fill`.
  lit: f32,
  fill: vec3f,
  fog_start: f32,
  diffuse: vec3f,
  fog_density: f32,
  ambient: vec3f,
  width: f32,  // In pixels.
  fog_colour: vec3f,
  height: f32,
  ink: vec4f,  // Stands out against the background.
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> matrices: array<mat4x4f>;
@group(0) @binding(2) var repeating: sampler;

// From a gamma-encoded colour to the look's arithmetic.
fn working_colour(colour: vec3f) -> vec3f {
  if !studio {
    return colour;
  }
  return select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
}

// Unit length, or 0 where `normalize` would give no number.
fn direction_of(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

fn studio_light(normal: vec3f) -> vec3f {
  const GROUND = vec3f(0.15, 0.14, 0.13);
  const SKY = vec3f(0.33, 0.35, 0.38);
  const KEY = vec3f(0.72, 0.70, 0.67);
  const FILL = vec3f(0.16, 0.17, 0.19);
  const TOP = vec3f(0.10);
  return mix(GROUND, SKY, normal.y * 0.5 + 0.5) + KEY * abs(dot(normal, frame.sun)) +
         FILL * abs(dot(normal, frame.fill)) + TOP * abs(normal.y);
}

fn game_light(normal: vec3f) -> vec3f {
  return frame.ambient + frame.diffuse * max(dot(normal, frame.sun), 0.0);
}

// The light on a surface with that unit normal.
fn light(normal: vec3f) -> vec3f {
  return mix(vec3f(1.0), select(game_light(normal), studio_light(normal), studio), frame.lit);
}

// How far in front of the camera a place is.
fn view_depth(place: vec3f) -> f32 {
  return -(frame.view * vec4f(place, 1.0)).z;
}

fn fogged(colour: vec3f, depth: f32) -> vec3f {
  return mix(colour, frame.fog_colour, saturate((depth - frame.fog_start) * frame.fog_density));
}

// What a surface shows in every mode but MODE_TEXTURED. `tint` is gamma-encoded, and only MODE_GROUPS uses it.
fn untextured(normal: vec3f, lighting: vec3f, tint: vec3f) -> vec4f {
  switch mode {
    case MODE_NORMALS: { return vec4f(normal * 0.5 + 0.5, 1.0); }
    case MODE_WIREFRAME: { return frame.ink; }
    case MODE_GROUPS: { return vec4f(lighting * working_colour(tint), 1.0); }
    default: { return vec4f(lighting * working_colour(vec3f(0.92)), 1.0); }
  }
}
