// One face of the sky's box, with the clouds in front of it. Colours stay gamma-encoded until the end, so that both
// looks show the same sky.

override has_clouds: bool;

struct Face {
  // Take (1, u, v), with u and v from -1 to 1, to a direction.
  centre: vec3f,
  right: vec3f,
  down: vec3f,
}

struct Clouds {
  reach: vec2f,  // The rectangle's half size, over its height.
  repeats: vec2f,
  speed: vec2f,
  colour: vec3f,
}

@group(1) @binding(0) var<uniform> face: Face;
@group(1) @binding(1) var<uniform> clouds: Clouds;
@group(1) @binding(2) var clamping: sampler;
@group(1) @binding(3) var picture: texture_2d<f32>;
@group(1) @binding(4) var cloud_picture: texture_2d<f32>;

struct Sky {
  @builtin(position) clip: vec4f,
  @location(0) direction: vec3f,
  @location(1) uv: vec2f,
}

// A direction has no place, so it stays with the camera and comes out at depth 0: behind everything.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sky {
  var corners = array(vec2f(0, 0), vec2f(0, 1), vec2f(1, 1), vec2f(0, 0), vec2f(1, 1), vec2f(1, 0));
  let uv = corners[index];
  let direction = face.centre + face.right * (2.0 * uv.x - 1.0) + face.down * (2.0 * uv.y - 1.0);
  return Sky(frame.view_projection * vec4f(direction, 0.0), direction, uv);
}

fn cloud_colour(direction: vec3f) -> vec3f {
  let across = direction.xz / (max(direction.y, 1e-4) * clouds.reach);
  let uv = (across * 0.5 + 0.5) * clouds.repeats + fract(clouds.speed * frame.time);
  let texel = textureSample(cloud_picture, repeating, uv);
  let fade = saturate(3.0 - 3.0 * length(across)) * f32(direction.y > 0.0);
  return saturate(texel.rgb + (1.0 - texel.a) * clouds.colour) * fade;
}

@fragment
fn fragment(sky: Sky) -> @location(0) vec4f {
  var colour = textureSample(picture, clamping, sky.uv).rgb;
  if has_clouds {
    colour += cloud_colour(sky.direction) * (1.0 - colour);
  }
  return vec4f(working_colour(colour), 1.0);
}
