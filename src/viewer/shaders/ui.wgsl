// Dear ImGui's triangles, in gamma space as it expects.

@group(0) @binding(0) var<uniform> display: vec4f;  // Its width and height, in points.
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var clamped: sampler;

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
  @location(1) colour: vec4f,
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) colour: vec4f) -> Corner {
  return Corner(vec4f((position / display.xy * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), uv, colour);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  return corner.colour * textureSample(image, clamped, corner.uv);
}

@fragment
fn opaque(corner: Corner) -> @location(0) vec4f {
  return vec4f(textureSample(image, clamped, corner.uv).rgb, 1.0);
}
