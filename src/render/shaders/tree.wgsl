// Trees; it follows model.wgsl. Leaves lie many deep on each pixel, so light and fog are worked out for each vertex in
// both looks, and a fragment does little more than read its texture.

override faces_camera: bool;

// Leaves are lit this much more than other surfaces, in gamma-encoded values. It fits the crowns on the game's minimaps.
const LEAF_GAIN = 1.3;

@group(1) @binding(3) var tree_sampler: sampler;

// The instance's matrix, moved to this vertex's corner of its card.
fn corner_matrix(vertex: Vertex) -> mat4x4f {
  var matrix = matrices[vertex.first_matrix];
  if faces_camera {
    let seen = vec4f(vertex.uv1 * length(matrix[0].xyz), 0.0, 0.0);
    matrix[3] += vec4f((seen * frame.view).xyz, 0.0);
  }
  return matrix;
}

// For the modes that show no texture.
@vertex
fn plain_tree(vertex: Vertex) -> Surface {
  return place(vertex, corner_matrix(vertex));
}

struct Foliage {
  @builtin(position) clip: vec4f,
  @location(0) uv: vec2f,
  @location(1) light_and_depth: vec4f,
}

@vertex
fn tree(vertex: Vertex) -> Foliage {
  let matrix = corner_matrix(vertex);
  let position = vec4f((matrix * vec4f(vertex.position, 1.0)).xyz, 1.0);
  let normal = direction_of((matrix * vec4f(vertex.normal, 0.0)).xyz);
  let gain = select(1.0, mix(1.0, LEAF_GAIN, frame.lit), faces_camera);
  let lit = working_colour(vertex.colour.rgb * gain) * light(normal);
  return Foliage(frame.view_projection * position, vertex.uv0, vec4f(lit, view_depth(position.xyz)));
}

@fragment
fn foliage(surface: Foliage) -> @location(0) vec4f {
  let texel = textureSample(texture0, tree_sampler, surface.uv);
  if alpha_mode == ALPHA_MASK && texel.a < material.alpha_cutoff {
    discard;
  }
  return vec4f(fogged(texel.rgb * surface.light_and_depth.rgb, surface.light_and_depth.a), 1.0);
}
