// One frame of a sector's water: unlit, but fogged.

@group(1) @binding(0) var<uniform> transform: mat4x4f;
@group(1) @binding(1) var picture: texture_2d<f32>;

struct Water {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
  @location(1) alpha_and_depth: vec2f,
}

// The locations are those of a model's vertices.
@vertex
fn vertex(@location(0) position: vec3f, @location(2) uv: vec2f, @location(4) colour: vec4f) -> Water {
  let place = transform * vec4f(position, 1.0);
  return Water(frame.view_projection * place, uv, vec2f(colour.a, view_depth(place.xyz)));
}

@fragment
fn fragment(water: Water) -> @location(0) vec4f {
  let colour = textureSample(picture, repeating, water.uv).rgb;
  return vec4f(fogged(colour, water.alpha_and_depth.y), water.alpha_and_depth.x);
}
