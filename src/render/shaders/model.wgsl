// Skinned and rigid meshes, with Direct3D's texture stages as their one kind of material.

override stage_count: u32;
override alpha_mode: u32;

// The values of the enumerations in asset/material.hpp.
const OP_SELECT_ARG1 = 0u;
const OP_SELECT_ARG2 = 1u;
const OP_MODULATE = 2u;
const OP_MODULATE_2X = 3u;
const OP_MODULATE_4X = 4u;
const OP_ADD = 5u;
const OP_ADD_SIGNED = 6u;
const OP_ADD_SIGNED_2X = 7u;
const OP_SUBTRACT = 8u;
const OP_BLEND_TEXTURE_ALPHA = 9u;
const OP_MODULATE_ALPHA_ADD_COLOR = 10u;
const ARG_TEXTURE = 0u;
const ARG_CURRENT = 1u;
const ARG_DIFFUSE = 2u;
const UV_1 = 1u;
const UV_REFLECTION = 2u;
const ALPHA_MASK = 1u;
const ALPHA_BLEND = 2u;

const SPHERE_MAP_SPEED = 0.42;  // Repeats a second.

// `colour` and `alpha` each hold an operation and its two arguments.
struct Stage {
  colour: vec3u,
  uv: u32,
  alpha: vec3u,
}

struct Material {
  stages: array<Stage, 2>,
  factor: vec4f,
  group_colour: vec3f,
  alpha_cutoff: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var texture0: texture_2d<f32>;
@group(1) @binding(2) var texture1: texture_2d<f32>;

struct Vertex {
  @builtin(instance_index) first_matrix: u32,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv0: vec2f,
  @location(3) uv1: vec2f,
  @location(4) colour: vec4f,
}

struct Surface {
  @builtin(position) clip: vec4f,
  @location(0) normal_and_depth: vec4f,
  @location(1) stage_uvs: vec4f,
  @location(2) diffuse: vec4f,  // The vertex colour, which the game look has lit already.
}

fn stage_uv(stage: Stage, vertex: Vertex, reflection: vec3f) -> vec2f {
  let sphere = reflection.xy + fract(frame.time * SPHERE_MAP_SPEED);
  return select(select(vertex.uv0, vertex.uv1, stage.uv == UV_1), sphere, stage.uv == UV_REFLECTION);
}

// The cofactors are the inverse transpose up to a factor, so normals stay right under shear and uneven scale.
fn transform_normal(matrix: mat4x4f, normal: vec3f) -> vec3f {
  let x = matrix[0].xyz;
  let y = matrix[1].xyz;
  let z = matrix[2].xyz;
  let cofactors = mat3x3f(cross(y, z), cross(z, x), cross(x, y));
  return direction_of(cofactors * normal) * select(1.0, -1.0, dot(x, cofactors[0]) < 0.0);
}

fn place(vertex: Vertex, matrix: mat4x4f) -> Surface {
  let position = vec4f((matrix * vec4f(vertex.position, 1.0)).xyz, 1.0);
  let normal = transform_normal(matrix, vertex.normal);
  let seen = (frame.view * position).xyz;
  let reflection = reflect(direction_of(seen), (frame.view * vec4f(normal, 0.0)).xyz);

  var diffuse = vec4f(1.0);
  if mode == MODE_TEXTURED {
    diffuse = vec4f(working_colour(vertex.colour.rgb), vertex.colour.a);
  }
  if !studio {
    diffuse = saturate(diffuse * vec4f(light(normal), 1.0));
  }
  let uvs = vec4f(stage_uv(material.stages[0], vertex, reflection), stage_uv(material.stages[1], vertex, reflection));
  return Surface(frame.view_projection * position, vec4f(normal, -seen.z), uvs, diffuse);
}

// Agrees with vertex_matrix in asset/pose.cpp.
fn blend_bones(first: u32, bones: vec4u, weights: vec4f) -> mat4x4f {
  return matrices[first + bones.x] * weights.x + matrices[first + bones.y] * weights.y +
         matrices[first + bones.z] * weights.z + matrices[first + bones.w] * weights.w;
}

@vertex
fn rigid(vertex: Vertex) -> Surface {
  return place(vertex, matrices[vertex.first_matrix]);
}

@vertex
fn four_bones(vertex: Vertex, @location(5) bones: vec4u, @location(6) weights: vec4f) -> Surface {
  return place(vertex, blend_bones(vertex.first_matrix, bones, weights));
}

@vertex
fn eight_bones(vertex: Vertex, @location(5) bones: vec4u, @location(6) weights: vec4f,
               @location(7) more_bones: vec4u, @location(8) more_weights: vec4f) -> Surface {
  let first = vertex.first_matrix;
  return place(vertex, blend_bones(first, bones, weights) + blend_bones(first, more_bones, more_weights));
}

struct StageInputs {
  texel: vec4f,
  current: vec4f,
  diffuse: vec4f,
  factor: vec4f,
}

fn argument(which: u32, inputs: StageInputs) -> vec4f {
  let first_two = select(inputs.current, inputs.texel, which == ARG_TEXTURE);
  let last_two = select(inputs.factor, inputs.diffuse, which == ARG_DIFFUSE);
  return select(last_two, first_two, which <= ARG_CURRENT);
}

fn operate(operation: vec3u, inputs: StageInputs) -> vec4f {
  let a = argument(operation.y, inputs);
  let b = argument(operation.z, inputs);
  switch operation.x {
    case OP_SELECT_ARG1: { return a; }
    case OP_SELECT_ARG2: { return b; }
    case OP_MODULATE_2X: { return 2.0 * a * b; }
    case OP_MODULATE_4X: { return 4.0 * a * b; }
    case OP_ADD: { return a + b; }
    case OP_ADD_SIGNED: { return a + b - 0.5; }
    case OP_ADD_SIGNED_2X: { return 2.0 * (a + b - 0.5); }
    case OP_SUBTRACT: { return a - b; }
    case OP_BLEND_TEXTURE_ALPHA: { return mix(b, a, inputs.texel.a); }
    case OP_MODULATE_ALPHA_ADD_COLOR: { return a + a.a * b; }
    case OP_MODULATE, default: { return a * b; }
  }
}

fn run_stage(stage: Stage, inputs: StageInputs) -> vec4f {
  return saturate(vec4f(operate(stage.colour, inputs).rgb, operate(stage.alpha, inputs).a));
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
  let normal = direction_of(surface.normal_and_depth.xyz);
  var diffuse = surface.diffuse;
  if studio {
    diffuse *= vec4f(light(normal), 1.0);
  }
  if mode != MODE_TEXTURED {
    return untextured(normal, diffuse.rgb, material.group_colour);
  }

  let factor = vec4f(working_colour(material.factor.rgb), material.factor.a);
  let first = textureSample(texture0, repeating, surface.stage_uvs.xy);
  var colour = run_stage(material.stages[0], StageInputs(first, diffuse, diffuse, factor));
  if stage_count > 1u {
    let second = textureSample(texture1, repeating, surface.stage_uvs.zw);
    colour = run_stage(material.stages[1], StageInputs(second, colour, diffuse, factor));
  }

  // What cannot be seen must not hide what is behind it.
  if (alpha_mode == ALPHA_MASK && colour.a < material.alpha_cutoff) || (alpha_mode == ALPHA_BLEND && colour.a == 0.0) {
    discard;
  }
  return vec4f(fogged(colour.rgb, surface.normal_and_depth.w), select(1.0, colour.a, alpha_mode == ALPHA_BLEND));
}
