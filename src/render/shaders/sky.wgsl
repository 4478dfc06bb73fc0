// A gradient behind everything, drawn as one triangle that covers the picture.

@group(1) @binding(0) var clamping: sampler;
@group(1) @binding(1) var gradient: texture_2d<f32>;  // One column, from the zenith to the nadir.

struct Sky {
  @builtin(position) clip: vec4f,
  @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sky {
  let clip = vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
  // Depth 0 is infinitely far, so this is a direction.
  return Sky(clip, (frame.inverse_view_projection * clip).xyz);
}

@fragment
fn fragment(sky: Sky) -> @location(0) vec4f {
  return textureSample(gradient, clamping, vec2f(0.5, 0.5 - 0.5 * direction_of(sky.direction).y));
}
