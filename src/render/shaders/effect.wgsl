// Particles, the meshes of effects, and ribbons: one texture stage, no light, and gamma-encoded values throughout.

override operation: u32;      // A granary_stage_op.
override source_factor: u32;  // Each is a granary_blend_factor.
override target_factor: u32;
override premultiplies: bool;  // Whether the source's factor is applied here, and not by the blender.
override covers: bool;         // Whether alpha is to say how much of the target is hidden.
override in_fog: bool;
override fog_is_linear: bool;  // As the studio look keeps its colour.

const FACTOR_ZERO = 0u;
const FACTOR_ONE = 1u;
const FACTOR_SOURCE = 2u;
const FACTOR_ONE_MINUS_SOURCE = 3u;
const FACTOR_SOURCE_ALPHA = 4u;
const FACTOR_TARGET = 6u;

@group(1) @binding(0) var picture: texture_2d<f32>;

struct Speck {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
  @location(1) colour: vec4f,
  @location(2) depth: f32,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) uv: vec2f, @location(2) colour: vec4f) -> Speck {
  return Speck(frame.view_projection * vec4f(position, 1.0), uv, colour, view_depth(position));
}

fn combined(texel: vec3f, colour: vec3f) -> vec3f {
  switch operation {
    case 0u: { return texel; }
    case 1u: { return colour; }
    case 2u: { return texel * colour; }
    case 3u: { return texel * colour * 2.0; }
    case 4u: { return texel * colour * 4.0; }
    case 5u: { return texel + colour; }
    case 6u: { return texel + colour - 0.5; }
    case 7u: { return (texel + colour - 0.5) * 2.0; }
    default: { return texel - colour; }
  }
}

// For the factors that do not read the target.
fn weight_of(factor: u32, source: vec4f) -> vec3f {
  switch factor {
    case FACTOR_ZERO: { return vec3f(0.0); }
    case FACTOR_ONE: { return vec3f(1.0); }
    case FACTOR_SOURCE: { return source.rgb; }
    case FACTOR_ONE_MINUS_SOURCE: { return 1.0 - source.rgb; }
    case FACTOR_SOURCE_ALPHA: { return vec3f(source.a); }
    default: { return vec3f(1.0 - source.a); }
  }
}

fn encoded_fog_colour() -> vec3f {
  let colour = frame.fog_colour;
  if !fog_is_linear {
    return colour;
  }
  return select(1.055 * pow(colour, vec3f(1.0 / 2.4)) - 0.055, colour * 12.92, colour <= vec3f(0.0031308));
}

// Deep in fog a source must leave the fog as it is: light fades to black, and a filter to white.
fn lost_in_fog() -> vec3f {
  if target_factor == FACTOR_ONE || target_factor == FACTOR_ONE_MINUS_SOURCE {
    return vec3f(0.0);
  }
  if target_factor == FACTOR_SOURCE || source_factor == FACTOR_TARGET {
    return vec3f(1.0);
  }
  return encoded_fog_colour();
}

@fragment
fn fragment(speck: Speck) -> @location(0) vec4f {
  let texel = textureSample(picture, repeating, speck.uv);
  var source = saturate(vec4f(combined(texel.rgb, speck.colour.rgb), texel.a * speck.colour.a));
  let fog = select(0.0, saturate((speck.depth - frame.fog_start) * frame.fog_density), in_fog);
  if premultiplies {
    let hides = 1.0 - weight_of(target_factor, source).r;
    return vec4f(mix(source.rgb * weight_of(source_factor, source), encoded_fog_colour() * hides, fog), hides);
  }
  source = vec4f(mix(source.rgb, lost_in_fog(), fog), source.a);
  if covers {
    let kept = weight_of(target_factor, source);
    source.a = 1.0 - min(kept.r, min(kept.g, kept.b));
  }
  return source;
}
