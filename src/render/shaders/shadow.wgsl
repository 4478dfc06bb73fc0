// Darkens triangles that are drawn already, where a silhouette falls on them.

struct Projector {
  view_projection: mat4x4f,  // The light's.
  shade: vec3f,              // Gamma-encoded.
}

@group(1) @binding(0) var<uniform> projector: Projector;
@group(1) @binding(1) var clamping: sampler;
@group(1) @binding(2) var silhouette: texture_2d<f32>;
@group(1) @binding(3) var baked: texture_2d<f32>;

const LIFT = vec3f(0.0, 0.004, 0.0);  // So that the surface itself never hides it.

struct Shaded {
  @builtin(position) clip: vec4f,
  @location(0) uvs: vec4f,  // In the silhouette, and in the baked shadow.
  @location(1) depth: f32,
}

@vertex
fn vertex(@location(0) place: vec3f, @location(1) baked_uv: vec2f) -> Shaded {
  let uv = (projector.view_projection * vec4f(place, 1.0)).xy * vec2f(0.5, -0.5) + 0.5;
  return Shaded(frame.view_projection * vec4f(place + LIFT, 1.0), vec4f(uv, baked_uv), view_depth(place));
}

// The silhouette has no smaller levels, so it is read at four places within the pixel.
fn cover_at(uv: vec2f, across: vec2f, down: vec2f) -> f32 {
  let one = 0.375 * across + 0.125 * down;
  let other = 0.375 * down - 0.125 * across;
  return (textureSampleLevel(silhouette, clamping, uv + one, 0.0).a +
          textureSampleLevel(silhouette, clamping, uv - one, 0.0).a +
          textureSampleLevel(silhouette, clamping, uv + other, 0.0).a +
          textureSampleLevel(silhouette, clamping, uv - other, 0.0).a) / 4.0;
}

// Black with an alpha multiplies too, and also shows on a transparent background.
@fragment
fn fragment(shaded: Shaded) -> @location(0) vec4f {
  let uv = shaded.uvs.xy;
  let across = dpdx(uv);
  let down = dpdy(uv);
  if any(uv != saturate(uv)) {
    return vec4f(0.0);
  }
  let cover = cover_at(uv, across, down);
  let already = textureSampleLevel(baked, clamping, shaded.uvs.zw, 0.0).g;
  let wanted = working_colour(mix(vec3f(1.0), projector.shade, cover)).g;
  let clearness = 1.0 - saturate((shaded.depth - frame.fog_start) * frame.fog_density);
  return vec4f(0.0, 0.0, 0.0, saturate(1.0 - wanted / max(already, 1e-3)) * clearness);
}
