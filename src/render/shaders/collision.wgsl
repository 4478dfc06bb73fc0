// The faces of collision shapes and floors: one plain colour each, half clear.

struct Face {
  @builtin(position) clip: vec4f,
  @location(0) colour: vec4f,
}

@vertex
fn vertex(@location(0) place: vec3f, @location(1) colour: vec4f) -> Face {
  return Face(frame.view_projection * vec4f(place, 1.0), vec4f(working_colour(colour.rgb), colour.a));
}

@fragment
fn fragment(face: Face) -> @location(0) vec4f {
  return face.colour;
}
